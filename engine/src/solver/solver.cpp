#include "solver/solver.hpp"

#include "solver/batch_solver.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// Below this size a batch's colours are too short to be worth sharing among threads.
constexpr std::uint32_t kSmallestShared = 1500;

/// Spare memory is given back this seldom, so that islands which keep joining and parting do not allocate each time.
constexpr std::uint64_t kStepsBetweenTrims = 64;

}  // namespace

struct Solver::AllKernels {
  Kernels rigid;
  ClothKernels cloth;
  HairKernels hair;
  LiquidKernels liquid;
};

Solver::Solver(SimdTargets targets)
    : kernels_(std::make_unique<AllKernels>(AllKernels{choose_kernels(targets), choose_cloth_kernels(targets),
                                                       choose_hair_kernels(targets), choose_liquid_kernels(targets)})) {
}

Solver::~Solver() = default;

// A batch that is a large part of the work is shared out by tile or by colour. The others are each solved whole by one
// thread, with no barriers and in its own cache.
void Solver::solve(WorldState& state, std::span<const Batch> batches, const BroadPhase& broad_phase,
                   const SoftNeighbours& neighbours, ThreadPool& pool) {
  while (static_cast<int>(workers_.size()) <= pool.size()) workers_.push_back(std::make_unique<BatchSolver>());
  indices_.resize(state.bodies.slots());
  for (const std::uint32_t body : state.moving_kinematic) indices_[body] = kNone;
  for (const Batch& batch : batches) {
    for (std::uint32_t index = 0; index < batch.bodies.size(); ++index) indices_[batch.bodies[index]] = index + 1;
  }
  const StepInputs inputs{state,          broad_phase,      kernels_->rigid, kernels_->cloth,
                          kernels_->hair, kernels_->liquid, neighbours,      indices_};
  const auto work = [](const Batch& batch) { return std::uint64_t{batch.size} * batch.schedule.sub_steps; };
  std::uint64_t total = 0;
  for (const Batch& batch : batches) total += work(batch);
  small_.clear();
  for (const Batch& batch : batches) {
    const bool large = batch.size >= kSmallestShared && work(batch) * 3 * pool.size() > total;
    const bool dominant = work(batch) * 3 > total * 2 && Tiling(count_of(batch.bodies)).tiles() > 0;
    if (large || dominant) {
      workers_.back()->solve(inputs, batch, pool);
    } else {
      small_.push_back(&batch);
    }
  }
  pool.run(count_of(small_), [&](std::uint32_t index, int worker) {
    workers_[worker]->solve(inputs, *small_[index], workers_[worker]->single_thread);
  });
  collect(state.log.impacts);
  if (state.step_count % kStepsBetweenTrims == 0) trim(state.log.impacts);
}

void Solver::trim(std::vector<ImpactRecord>& impacts) {
  const bool oversized = impacts.capacity() > 4 * std::exchange(most_impacts_, 0) + 1024;
  if (oversized) impacts.shrink_to_fit();
  for (const auto& worker : workers_) {
    worker->trim();
    if (oversized) worker->impacts.shrink_to_fit();
  }
}

// The results are sorted, since any worker may have had any batch.
void Solver::collect(std::vector<ImpactRecord>& impacts) {
  deflected_.clear();
  impacts.clear();
  approximations_ = {};
  for (const auto& worker : workers_) {
    deflected_.insert(deflected_.end(), worker->deflected.begin(), worker->deflected.end());
    worker->deflected.clear();
    const Approximations own = std::exchange(worker->approximations, {});
    approximations_.overloaded_contacts += own.overloaded_contacts;
    approximations_.implicit_springs += own.implicit_springs;
    for (ImpactRecord& record : worker->impacts) {
      record.order = count_of(impacts);
      impacts.push_back(record);
    }
    worker->impacts.clear();
  }
  most_impacts_ = std::max(most_impacts_, impacts.size());
  std::sort(deflected_.begin(), deflected_.end());
  std::sort(impacts.begin(), impacts.end(), [](const ImpactRecord& x, const ImpactRecord& y) {
    return std::tie(x.a, x.b, x.order) < std::tie(y.a, y.b, y.order);
  });
}

}  // namespace mulli
