#pragma once

#include "solver/impacts.hpp"
#include "solver/iterative/link_rows.hpp"
#include "solver/iterative/rows.hpp"
#include "solver/mouse_joint.hpp"
#include "solver/soft/cloth_solver.hpp"
#include "solver/soft/gas.hpp"
#include "solver/soft/hair_on_cloth.hpp"
#include "solver/soft/hair_solver.hpp"
#include "solver/soft/liquid_solver.hpp"
#include "solver/springs.hpp"

#include <memory>

namespace mulli {

/// What every batch of a step is given.
struct StepInputs {
  WorldState& state;
  const Kernels& kernels;
  const ClothKernels& cloth_kernels;
  const HairKernels& hair_kernels;
  const LiquidKernels& liquid_kernels;
  const ClothNeighbours& neighbours;
  std::span<const std::uint32_t> indices;
};

/// Takes one batch through a step: one loop of sub-steps on one set of velocities (Catto's Soft Step).
class BatchSolver {
 public:
  void solve(const StepInputs& inputs, const Batch& batch, ThreadPool& pool);
  void trim() { rows_.trim(); }

  std::vector<std::uint32_t> deflected;  ///< see BatchBodies::store
  ThreadPool alone;                      ///< for a batch that one thread solves whole
  [[nodiscard]] std::vector<ImpactRecord>& exchanges() { return impacts_.exchanges; }

 private:
  void prepare(const StepInputs& inputs, const Batch& batch, ThreadPool& pool);
  void take_edges(const WorldState& state, const Batch& batch, float h, ThreadPool& pool);
  void prepare_liquids(const WorldState& state, const Batch& batch);
  template <class Work>
  void each_tile(ThreadPool& pool, const Work& work);
  void look_ahead(std::uint32_t tile, const SolverContext& context, float next_weight);
  void kick(float weight, ThreadPool& pool);
  void advance(const Kernels& kernels, float next_weight, ThreadPool& pool);
  void constrain(Pass pass, ThreadPool& pool);
  void store(WorldState& state, const Batch& batch, ThreadPool& pool);

  SolverContext context_;
  bool backwards_ = false;  ///< the order of the last turn through the tiles
  BatchBodies bodies_;
  Rows rows_;
  Springs springs_;
  Gas gas_;
  LinkRows link_rows_;
  Impacts impacts_;
  MouseJoint mouse_joint_;
  ClothSolver cloths_;
  HairSolver hairs_;
  HairOnCloth hair_on_cloth_;
  std::vector<LiquidSolver> liquids_;
  std::size_t liquid_count_ = 0;
};

/// Shares the batches of a step among the threads.
class Solver {
 public:
  explicit Solver(SimdTargets targets)
      : kernels_(choose_kernels(targets)),
        cloth_kernels_(choose_cloth_kernels(targets)),
        hair_kernels_(choose_hair_kernels(targets)),
        liquid_kernels_(choose_liquid_kernels(targets)) {}

  void solve(WorldState& state, std::span<const Batch> batches, const ClothNeighbours& neighbours, ThreadPool& pool);

  /// The bodies that went far from where their velocity pointed, in order.
  [[nodiscard]] const std::vector<std::uint32_t>& deflected() const { return deflected_; }

 private:
  void collect(std::vector<ImpactRecord>& exchanges);
  void trim(std::vector<ImpactRecord>& exchanges);

  Kernels kernels_;
  ClothKernels cloth_kernels_;
  HairKernels hair_kernels_;
  LiquidKernels liquid_kernels_;
  /// One for each thread, and a last one whose arrays keep the size of the batches that all threads share.
  std::vector<std::unique_ptr<BatchSolver>> workers_;
  std::vector<std::uint32_t> indices_;
  std::vector<const Batch*> small_;
  std::vector<std::uint32_t> deflected_;
  std::size_t most_exchanges_ = 0;  ///< in a step since the last trim
};

}  // namespace mulli
