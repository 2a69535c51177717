#pragma once

#include "solver/batch.hpp"
#include "solver/soft/soft_neighbours.hpp"

#include <memory>

namespace mulli {

class BatchSolver;

/// Shares the batches of a step among the threads.
class Solver {
 public:
  explicit Solver(SimdTargets targets);
  ~Solver();

  void solve(WorldState& state, std::span<const Batch> batches, const BroadPhase& broad_phase,
             const SoftNeighbours& neighbours, ThreadPool& pool);

  /// Returns the bodies that went far from where their velocity pointed, in order of slot.
  [[nodiscard]] const std::vector<std::uint32_t>& deflected() const { return deflected_; }
  /// Returns the last step's counts of contacts and springs. Islands has the others.
  [[nodiscard]] const Approximations& approximations() const { return approximations_; }

 private:
  struct AllKernels;

  void collect(std::vector<ImpactRecord>& impacts);
  void trim(std::vector<ImpactRecord>& impacts);

  std::unique_ptr<const AllKernels> kernels_;
  /// There is one for each thread, and a last one for the large batches that all threads share.
  std::vector<std::unique_ptr<BatchSolver>> workers_;
  std::vector<std::uint32_t> indices_;  ///< as in BatchBodies::load
  std::vector<const Batch*> small_;
  std::vector<std::uint32_t> deflected_;
  Approximations approximations_;
  std::size_t most_impacts_ = 0;  ///< in any step since the last trim
};

}  // namespace mulli
