#include "solver/solver.hpp"

#include "core/growth.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr float kContactDampingRatio = 10;
constexpr float kJointDampingRatio = 2;

/// Below this size a batch's colours are too short to be worth sharing among threads.
constexpr std::uint32_t kSmallestShared = 1500;

/// A larger batch has some 5 MB of rows or more.
constexpr std::uint32_t kLargestInCache = 20000;

/// Long enough that islands which keep joining and parting keep their room.
constexpr std::uint64_t kStepsBetweenTrims = 64;

/// The share of a sub-step that the kick at its start is for. Verlet has one more after the last; without it that is 0.
float weight_of_kick(const Schedule& schedule, std::uint32_t sub_step) {
  if (sub_step == schedule.sub_steps) return schedule.verlet ? 0.5F : 0;
  return schedule.verlet && sub_step == 0 ? 0.5F : 1;
}

}  // namespace

void BatchSolver::take_edges(const WorldState& state, const Batch& batch, float h, ThreadPool& pool) {
  springs_.clear();
  impacts_.clear();
  link_rows_.clear();
  rows_.take(state, batch, bodies_, pool);
  rows_.each_special([&](const Rows::Special& special) {
    const Edge& edge = *special.edge;
    if (edge.kind == RowKind::LinkContact)
      return link_rows_.add(state, *static_cast<LinkContact*>(edge.record), bodies_, h);
    const RowRef ref{edge.record, bodies_.index_of(state, edge.a), bodies_.index_of(state, edge.b)};
    if (special.impact) impacts_.add(state, batch.schedule, ref);
    edge.kind == kKindOf<SpringLink> ? springs_.add(ref) : rows_.add(edge.kind, ref);
  });
}

// Each turn goes back the way that the last one came, and so starts with what is still in the cache.
template <class Work>
void BatchSolver::each_tile(ThreadPool& pool, const Work& work) {
  const std::uint32_t tiles = rows_.tiling().tiles();
  backwards_ = !backwards_;
  pool.run(tiles, [&](std::uint32_t task, int) { work(backwards_ ? pool.mirrored(task, tiles) : task); });
}

// While a tile's rows are in the cache, they lay aside their warm start for the next kick, or if there is none store.
void BatchSolver::look_ahead(std::uint32_t tile, const SolverContext& context, float next_weight) {
  if (next_weight == 0) return rows_.run_tile(tile, Pass::Store, context);
  SolverContext ahead = context;
  ahead.states = bodies_.carried.data();
  ahead.weight = next_weight;
  bodies_.clear_carried(rows_.tiling().first_body_of(2 * tile), rows_.tiling().first_body_of(2 * tile + 2));
  rows_.run_tile(tile, Pass::WarmStart, ahead);
}

void BatchSolver::prepare(const StepInputs& inputs, const Batch& batch, ThreadPool& pool) {
  WorldState& state = inputs.state;
  const float h = state.dt() / static_cast<float>(batch.schedule.sub_steps);
  bodies_.load(state, batch, inputs.indices, pool);
  take_edges(state, batch, h, pool);
  springs_.prepare(bodies_, h, rows_);
  gas_.prepare(state, batch, bodies_);
  mouse_joint_.prepare(state, batch, bodies_, h);
  cloths_.prepare(state, batch, inputs.neighbours, inputs.cloth_kernels, bodies_, pool);
  hairs_.prepare(state, batch, inputs.hair_kernels, bodies_);
  hair_on_cloth_.prepare(state, batch, bodies_, pool);
  prepare_liquids(state, batch);
  bodies_.seal();
  resize(bodies_.carried, rows_.tiling().tiles() > 0 ? bodies_.states.size() : 0);
  rows_.pack_outer(inputs.kernels, pool);
  context_ = {bodies_.states.data(),
              bodies_.rotations.data(),
              bodies_.swings.data(),
              h,
              0,
              1,
              Softness::of(kContactStiffness / h, kContactDampingRatio, h),
              Softness::of(kJointStiffness / h, kJointDampingRatio, h),
              batch.schedule.jointed,
              batch.size > kLargestInCache};
  rows_.run_outer(Pass::Prepare, context_, pool);
  each_tile(pool, [&](std::uint32_t tile) {
    rows_.pack_tile(tile, inputs.kernels);
    rows_.run_tile(tile, Pass::Prepare, context_);
    look_ahead(tile, context_, weight_of_kick(batch.schedule, 0));
  });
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
  context_.weight = weight;
  bodies_.kick(context_.h * weight, pool);
  springs_.kick(bodies_, context_.h * weight);
  gas_.kick(bodies_, context_.h * weight);
  link_rows_.warm_start(bodies_, weight);
  mouse_joint_.warm_start(bodies_, weight);
  rows_.run_outer(Pass::WarmStart, context_, pool);
  bodies_.damp(context_.h * weight, pool);
}

// The tiles' rows are the last to be solved and the first to be relaxed, so a tile is read once for both and the move.
void BatchSolver::advance(const Kernels& kernels, float next_weight, ThreadPool& pool) {
  const Tiling& tiling = rows_.tiling();
  const SolverContext before = context_;
  context_.time += context_.h;
  each_tile(pool, [&](std::uint32_t tile) {
    rows_.run_tile(tile, Pass::Solve, before);
    kernels.drift(before, tiling.first_body_of(2 * tile), tiling.first_body_of(2 * tile + 2));
    rows_.run_tile(tile, Pass::Relax, context_);
    look_ahead(tile, context_, next_weight);
  });
  const std::uint32_t tiled = tiling.tiles() > 0 ? tiling.first_body_of(2 * tiling.tiles()) : 0;
  pool.run_ranges(count_of(bodies_.states) - tiled, 16 * kMaxLanes,
                  [&](std::uint32_t begin, std::uint32_t end) { kernels.drift(before, tiled + begin, tiled + end); });
  springs_.measure(bodies_, context_.time);
}

// All but the tiles.
void BatchSolver::constrain(Pass pass, ThreadPool& pool) {
  mouse_joint_.solve(bodies_);
  link_rows_.solve(pass, bodies_, context_);
  rows_.run_outer(pass, context_, pool);
}

void BatchSolver::store(WorldState& state, const Batch& batch, ThreadPool& pool) {
  rows_.run_outer(Pass::Store, context_, pool);
  springs_.store(context_.h);
  link_rows_.store(bodies_, context_.h);
  impacts_.store();
  mouse_joint_.store(state.dt());
  for (const LiquidSolver& liquid : std::span(liquids_).first(liquid_count_)) liquid.store(state);
  cloths_.store(state);
  hairs_.store(state, bodies_);
  bodies_.store(state, batch, pool, deflected);
}

void BatchSolver::solve(const StepInputs& inputs, const Batch& batch, ThreadPool& pool) {
  prepare(inputs, batch, pool);
  const Schedule& schedule = batch.schedule;
  for (std::uint32_t sub_step = 0; sub_step < schedule.sub_steps; ++sub_step) {
    kick(weight_of_kick(schedule, sub_step), pool);
    for (LiquidSolver& liquid : std::span(liquids_).first(liquid_count_))
      liquid.kick(sub_step, inputs.liquid_kernels, bodies_, pool);
    springs_.damp(bodies_);
    impacts_.resolve(bodies_, context_.h);
    hair_on_cloth_.solve(bodies_, context_.h);
    cloths_.advance(bodies_, context_.time, pool);
    hairs_.advance(bodies_, pool);
    constrain(Pass::Solve, pool);
    advance(inputs.kernels, weight_of_kick(schedule, sub_step + 1), pool);
    springs_.damp(bodies_);
    constrain(Pass::Relax, pool);
  }
  if (schedule.verlet) {
    kick(weight_of_kick(schedule, schedule.sub_steps), pool);
    each_tile(pool, [&](std::uint32_t tile) {
      rows_.run_tile(tile, Pass::Relax, context_);
      rows_.run_tile(tile, Pass::Store, context_);
    });
    constrain(Pass::Relax, pool);
  }
  store(inputs.state, batch, pool);
}

// A batch that is a large part of the work is shared out by tile or by colour. The others are each solved whole by one
// thread, with no barriers and in its own cache.
void Solver::solve(WorldState& state, std::span<const Batch> batches, const ClothNeighbours& neighbours,
                   ThreadPool& pool) {
  while (static_cast<int>(workers_.size()) <= pool.size()) workers_.push_back(std::make_unique<BatchSolver>());
  indices_.resize(state.bodies.slots());
  for (const std::uint32_t body : state.moving_kinematic) indices_[body] = kNone;
  for (const Batch& batch : batches) {
    for (std::uint32_t index = 0; index < batch.bodies.size(); ++index) indices_[batch.bodies[index]] = index + 1;
  }
  const StepInputs inputs{state, kernels_, cloth_kernels_, hair_kernels_, liquid_kernels_, neighbours, indices_};
  const auto work = [](const Batch& batch) { return std::uint64_t{batch.size} * batch.schedule.sub_steps; };
  std::uint64_t total = 0;
  for (const Batch& batch : batches) total += work(batch);
  small_.clear();
  for (const Batch& batch : batches) {
    const bool large = batch.size >= kSmallestShared && work(batch) * 3 * pool.size() > total;
    const bool foremost = work(batch) * 3 > total * 2 && Tiling(count_of(batch.bodies)).tiles() > 0;
    if (large || foremost) {
      workers_.back()->solve(inputs, batch, pool);
    } else {
      small_.push_back(&batch);
    }
  }
  pool.run(count_of(small_), [&](std::uint32_t index, int worker) {
    workers_[worker]->solve(inputs, *small_[index], workers_[worker]->alone);
  });
  collect(state.log.impacts);
  if (state.step_count % kStepsBetweenTrims == 0) trim(state.log.impacts);
}

void Solver::trim(std::vector<ImpactRecord>& exchanges) {
  const bool calm = exchanges.capacity() > 4 * std::exchange(most_exchanges_, 0) + 1024;
  if (calm) exchanges.shrink_to_fit();
  for (const auto& worker : workers_) {
    worker->trim();
    if (calm) worker->exchanges().shrink_to_fit();
  }
}

// Sorted, since any worker may have had any batch.
void Solver::collect(std::vector<ImpactRecord>& exchanges) {
  deflected_.clear();
  exchanges.clear();
  for (const auto& worker : workers_) {
    deflected_.insert(deflected_.end(), worker->deflected.begin(), worker->deflected.end());
    worker->deflected.clear();
    for (ImpactRecord& blow : worker->exchanges()) {
      blow.order = count_of(exchanges);
      exchanges.push_back(blow);
    }
    worker->exchanges().clear();
  }
  most_exchanges_ = std::max(most_exchanges_, exchanges.size());
  std::sort(deflected_.begin(), deflected_.end());
  std::sort(exchanges.begin(), exchanges.end(), [](const ImpactRecord& x, const ImpactRecord& y) {
    return std::tie(x.a, x.b, x.order) < std::tie(y.a, y.b, y.order);
  });
}

}  // namespace mulli
