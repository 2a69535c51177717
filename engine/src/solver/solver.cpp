#include "solver/solver.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr float kContactDampingRatio = 10;
constexpr float kJointDampingRatio = 2;

/// Below this size the stages of a batch are too short to be worth sharing among threads.
constexpr std::uint32_t kSmallestShared = 1500;

}  // namespace

void BatchSolver::prepare(const StepContext& context, const Batch& batch, ThreadPool& pool) {
  WorldState& state = context.state;
  const float h = state.dt() / static_cast<float>(batch.schedule.sub_steps);
  bodies_.load(state, batch, context.indices, pool);
  rows_.clear(count_of(batch.bodies));
  springs_.clear();
  impacts_.clear();
  link_rows_.clear();
  for (const Edge& edge : batch.edges) {
    if (edge.kind == RowKind::Wetting) continue;
    if (edge.kind == RowKind::LinkContact) {
      link_rows_.add(state, *static_cast<LinkContact*>(edge.record), bodies_, h);
      continue;
    }
    const RowRef ref{edge.record, bodies_.index_of(state, edge.a), bodies_.index_of(state, edge.b)};
    if (edge.blow == Blow::Sharp) impacts_.add(state, batch.schedule, ref);
    if (edge.kind == RowKind::StiffSpring) {
      springs_.add(ref);
    } else {
      rows_.add(edge.kind, ref);
    }
  }
  springs_.prepare(bodies_, h, rows_);
  gas_.prepare(state, batch, bodies_);
  hand_.prepare(state, batch, bodies_, h);
  cloths_.prepare(state, batch, context.neighbours, context.cloth_kernels, bodies_, pool);
  hairs_.prepare(state, batch, context.hair_kernels, bodies_);
  hair_on_cloth_.prepare(state, batch, bodies_, pool);
  prepare_liquids(state, batch);
  bodies_.seal();
  rows_.pack(context.kernels, pool);
  sweep_ = {bodies_.motions.data(),
            bodies_.attitudes.data(),
            bodies_.swings.data(),
            h,
            0,
            1,
            Softness::of(kContactStiffness / h, kContactDampingRatio, h),
            Softness::of(kJointStiffness / h, kJointDampingRatio, h),
            batch.schedule.jointed};
  rows_.run(Pass::Prepare, sweep_, pool);
}

// All the drops of a liquid are in one island.
void BatchSolver::prepare_liquids(const WorldState& state, const Batch& batch) {
  liquid_count_ = 0;
  state.matter.each([&](std::uint32_t slot) {
    const Matter& matter = state.matter[slot];
    if (!matter.liquid() || matter.members.empty() || !bodies_.holds(batch, matter.members[0])) return;
    liquids_.resize(std::max(liquids_.size(), liquid_count_ + 1));
    liquids_[liquid_count_++].prepare(state, slot, batch, bodies_);
  });
}

// All forces for a share of a sub-step. Those of the constraints are taken to be what they last were.
void BatchSolver::kick(float weight, ThreadPool& pool) {
  sweep_.weight = weight;
  bodies_.kick(sweep_.h * weight, pool);
  springs_.kick(bodies_, sweep_.h * weight);
  gas_.kick(bodies_, sweep_.h * weight);
  link_rows_.warm_start(bodies_, weight);
  hand_.warm_start(bodies_, weight);
  rows_.run(Pass::WarmStart, sweep_, pool);
  bodies_.damp(sweep_.h * weight, pool);
}

void BatchSolver::drift(const Kernels& kernels, ThreadPool& pool) {
  pool.run_ranges(count_of(bodies_.motions), 16 * kMaxLanes,
                  [&](std::uint32_t begin, std::uint32_t end) { kernels.drift(sweep_, begin, end); });
  sweep_.time += sweep_.h;
  springs_.measure(bodies_, sweep_.time);
}

void BatchSolver::constrain(Pass pass, ThreadPool& pool) {
  hand_.solve(bodies_);
  link_rows_.solve(pass, bodies_, sweep_);
  rows_.run(pass, sweep_, pool);
}

void BatchSolver::store(WorldState& state, const Batch& batch, ThreadPool& pool) {
  rows_.run(Pass::Store, sweep_, pool);
  springs_.store(sweep_.h);
  link_rows_.store(bodies_, sweep_.h);
  impacts_.store();
  hand_.store(state.dt());
  for (const LiquidSolver& liquid : std::span(liquids_).first(liquid_count_)) liquid.store(state);
  cloths_.store(state);
  hairs_.store(state, bodies_);
  bodies_.store(state, batch, pool, strayed);
}

void BatchSolver::solve(const StepContext& context, const Batch& batch, ThreadPool& pool) {
  prepare(context, batch, pool);
  const Schedule& schedule = batch.schedule;
  for (std::uint32_t sub_step = 0; sub_step < schedule.sub_steps; ++sub_step) {
    kick(schedule.verlet && sub_step == 0 ? 0.5F : 1, pool);
    for (LiquidSolver& liquid : std::span(liquids_).first(liquid_count_))
      liquid.kick(sub_step, context.liquid_kernels, bodies_, pool);
    springs_.damp(bodies_);
    impacts_.resolve(bodies_, sweep_.h);
    hair_on_cloth_.solve(bodies_, sweep_.h);
    cloths_.advance(bodies_, sweep_.time, pool);
    hairs_.advance(bodies_, pool);
    constrain(Pass::Solve, pool);
    drift(context.kernels, pool);
    springs_.damp(bodies_);
    constrain(Pass::Relax, pool);
  }
  if (schedule.verlet) {
    kick(0.5F, pool);
    constrain(Pass::Relax, pool);
  }
  store(context.state, batch, pool);
}

// A batch that is a large part of the work is shared out colour by colour. The others are each solved whole by one
// thread, with no barriers and in its own cache.
void Solver::solve(WorldState& state, std::span<const Batch> batches, const ClothNeighbours& neighbours,
                   ThreadPool& pool) {
  while (static_cast<int>(workers_.size()) <= pool.size()) workers_.push_back(std::make_unique<BatchSolver>());
  indices_.resize(state.bodies.slots());
  for (const std::uint32_t body : state.awake) indices_[body] = kNone;
  for (const Batch& batch : batches) {
    for (std::uint32_t index = 0; index < batch.bodies.size(); ++index) indices_[batch.bodies[index]] = index + 1;
  }
  const StepContext context{state, kernels_, cloth_kernels_, hair_kernels_, liquid_kernels_, neighbours, indices_};
  const auto work = [](const Batch& batch) { return std::uint64_t{batch.size} * batch.schedule.sub_steps; };
  std::uint64_t total = 0;
  for (const Batch& batch : batches) total += work(batch);
  small_.clear();
  for (const Batch& batch : batches) {
    const bool shared = batch.size >= kSmallestShared && work(batch) * 3 * pool.size() > total;
    if (shared) {
      workers_.back()->solve(context, batch, pool);
    } else {
      small_.push_back(&batch);
    }
  }
  pool.run(count_of(small_), [&](std::uint32_t index, int worker) {
    workers_[worker]->solve(context, *small_[index], workers_[worker]->alone);
  });
  strayed_.clear();
  std::vector<Exchange>& exchanges = state.journal.exchanges;
  exchanges.clear();
  for (const auto& worker : workers_) {
    strayed_.insert(strayed_.end(), worker->strayed.begin(), worker->strayed.end());
    worker->strayed.clear();
    for (Exchange& blow : worker->exchanges()) {
      blow.order = count_of(exchanges);
      exchanges.push_back(blow);
    }
    worker->exchanges().clear();
  }
  std::sort(strayed_.begin(), strayed_.end());
  std::sort(exchanges.begin(), exchanges.end(), [](const Exchange& x, const Exchange& y) {
    return std::tie(x.a, x.b, x.order) < std::tie(y.a, y.b, y.order);
  });
}

}  // namespace mulli
