#pragma once

#include "solver/batch_bodies.hpp"
#include "solver/mouse_joint.hpp"

#include <memory>

namespace mulli {

class BroadPhase;

/// The mechanisms of a batch. They share no dynamic body, so any thread may solve any of them.
class DirectSolver {
 public:
  DirectSolver();
  ~DirectSolver();

  /// Chooses the batch's mechanisms, and marks their edges as `direct`.
  void select(const WorldState& state, const Batch& batch, const BatchBodies& bodies);
  [[nodiscard]] bool empty() const;
  /// Returns how many contacts needed the direct solver and did not get it.
  [[nodiscard]] std::uint32_t refused_contacts() const;

  void prepare(WorldState& state, const BroadPhase& broad_phase, const Kernels& kernels, BatchBodies& bodies,
               MouseJoint& mouse_joint, ThreadPool& pool);
  /// `drifts` is false for the solves that end the step.
  void solve_after_kick(const SolverContext& context, bool drifts, ThreadPool& pool);
  void solve_before_drift(const SolverContext& context, bool drifts, ThreadPool& pool);
  void after_drift();
  void store(std::vector<ImpactRecord>& impacts, ThreadPool& pool);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mulli
