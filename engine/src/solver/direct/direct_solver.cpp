#include "solver/direct/direct_solver.hpp"

#include "solver/direct/mechanism.hpp"

namespace mulli {

struct DirectSolver::Impl {
  MechanismSelection selection;
  std::vector<std::unique_ptr<Mechanism>> mechanisms;  ///< may be more than are in use

  [[nodiscard]] std::uint32_t count() const { return count_of(selection.mechanisms()); }

  template <class Work>
  void each_mechanism(ThreadPool& pool, const Work& work) {
    pool.run(count(), [&](std::uint32_t index, int) { work(*mechanisms[index], index); });
  }
};

DirectSolver::DirectSolver() : impl_(std::make_unique<Impl>()) {}
DirectSolver::~DirectSolver() = default;

void DirectSolver::select(const WorldState& state, const Batch& batch, const BatchBodies& bodies) {
  impl_->selection.select(state, batch, bodies);
}

bool DirectSolver::empty() const { return impl_->count() == 0; }
std::uint32_t DirectSolver::refused_contacts() const { return impl_->selection.refused(); }

void DirectSolver::prepare(WorldState& state, const BroadPhase& broad_phase, const Kernels& kernels,
                           BatchBodies& bodies, MouseJoint& mouse_joint, ThreadPool& pool) {
  while (impl_->mechanisms.size() < impl_->count()) impl_->mechanisms.push_back(std::make_unique<Mechanism>());
  const MechanismInputs inputs{state, broad_phase, kernels, bodies, mouse_joint, impl_->selection.places()};
  impl_->each_mechanism(pool, [&](Mechanism& mechanism, std::uint32_t index) {
    mechanism.prepare(inputs, impl_->selection.mechanisms()[index], index);
  });
}

void DirectSolver::solve_after_kick(const SolverContext& context, bool drifts, ThreadPool& pool) {
  const SubStep step{context.h, context.time, context.weight, drifts};
  impl_->each_mechanism(pool, [&](Mechanism& mechanism, std::uint32_t) { mechanism.solve_after_kick(step); });
}

void DirectSolver::solve_before_drift(const SolverContext& context, bool drifts, ThreadPool& pool) {
  const SubStep step{context.h, context.time, context.weight, drifts};
  impl_->each_mechanism(pool, [&](Mechanism& mechanism, std::uint32_t) { mechanism.solve_before_drift(step); });
}

void DirectSolver::after_drift() {
  for (const auto& mechanism : std::span(impl_->mechanisms).first(impl_->count())) mechanism->after_drift();
}

void DirectSolver::store(std::vector<ImpactRecord>& impacts, ThreadPool& pool) {
  impl_->each_mechanism(pool, [](Mechanism& mechanism, std::uint32_t) { mechanism.store(); });
  for (const auto& mechanism : std::span(impl_->mechanisms).first(impl_->count()))
    impacts.insert(impacts.end(), mechanism->impacts().begin(), mechanism->impacts().end());
}

}  // namespace mulli
