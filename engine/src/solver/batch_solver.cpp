#include "solver/batch_solver.hpp"

#include "core/growth.hpp"

#include <algorithm>

namespace mulli {
namespace {

// A soft constraint is far overdamped, so that it does not ring. These are the ratios of Box2D's solver.
constexpr float kContactDampingRatio = 10;
constexpr float kJointDampingRatio = 2;

/// A batch with more bodies and constraints than this has some 5 MB of rows, and so leaves the cache between sweeps.
constexpr std::uint32_t kLargestInCache = 20000;

/// Returns the share of a sub-step that the kick at its start is for. Verlet has one more kick after the last sub-step.
float weight_of_kick(const Schedule& schedule, std::uint32_t sub_step) {
  if (sub_step == schedule.sub_steps) return schedule.verlet ? 0.5F : 0;
  return schedule.verlet && sub_step == 0 ? 0.5F : 1;
}

}  // namespace

void BatchSolver::take_edges(const WorldState& state, const Batch& batch, float h, ThreadPool& pool) {
  springs_.clear();
  pair_impacts_.clear();
  link_rows_.clear();
  direct_.select(state, batch, bodies_);
  rows_.take(state, batch, bodies_, pool);
  rows_.each_special([&](const Edge* special) {
    const Edge& edge = *special;
    if (edge.kind == RowKind::LinkContact)
      return link_rows_.add(state, *static_cast<LinkContact*>(edge.record), bodies_, h);
    const RowRef ref{edge.record, bodies_.index_of(state, edge.a), bodies_.index_of(state, edge.b)};
    if (edge.impact != ImpactClass::None) pair_impacts_.add(state, batch.schedule, edge, ref, bodies_);
    edge.kind == kKindOf<SpringLink> ? springs_.add(ref) : rows_.add(edge.kind, ref);
  });
}

// Each pass runs the opposite way to the last one, and so starts with the tiles that are still in the cache.
template <class Work>
void BatchSolver::each_tile(ThreadPool& pool, const Work& work) {
  const std::uint32_t tiles = rows_.tiling().tiles();
  backwards_ = !backwards_;
  pool.run(tiles, [&](std::uint32_t task, int) { work(backwards_ ? pool.mirrored(task, tiles) : task); });
}

// While a tile's rows are in the cache, this sums their warm start for the next kick. If no kick follows, it stores
// them.
void BatchSolver::precompute_warm_start(std::uint32_t tile, const SolverContext& context, float next_weight) {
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
  approximations.implicit_springs += springs_.prepare(bodies_, h, rows_);
  approximations.overloaded_contacts += direct_.refused_contacts();
  gas_.prepare(state, batch, bodies_);
  mouse_joint_.prepare(state, batch, bodies_, h);
  cloths_.prepare(state, batch, inputs.neighbours, inputs.cloth_kernels, bodies_, pool);
  hairs_.prepare(state, batch, inputs.hair_kernels, bodies_);
  surface_contacts_.prepare(state, batch, inputs.neighbours, bodies_, pool);
  prepare_liquids(state, batch);
  bodies_.seal();
  direct_.prepare(state, inputs.broad_phase, inputs.kernels, bodies_, mouse_joint_, pool);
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
    precompute_warm_start(tile, context_, weight_of_kick(batch.schedule, 0));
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

// Applies all forces for a share of a sub-step. The iterative constraints apply the impulses that they last had.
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

// The tiles' rows are the last to be solved and the first to be relaxed, so a tile is read once for both and the drift.
// Mechanisms have to be solved between the sweep and the drift, so with them a tile is read twice.
void BatchSolver::advance(const Kernels& kernels, float next_weight, ThreadPool& pool) {
  const Tiling& tiling = rows_.tiling();
  const SolverContext before = context_;
  context_.time += context_.h;
  if (!direct_.empty()) {
    each_tile(pool, [&](std::uint32_t tile) { rows_.run_tile(tile, Pass::Solve, before); });
    direct_.solve_before_drift(before, true, pool);
  }
  each_tile(pool, [&](std::uint32_t tile) {
    if (direct_.empty()) rows_.run_tile(tile, Pass::Solve, before);
    kernels.drift(before, tiling.first_body_of(2 * tile), tiling.first_body_of(2 * tile + 2));
    rows_.run_tile(tile, Pass::Relax, context_);
    precompute_warm_start(tile, context_, next_weight);
  });
  const std::uint32_t tiled = tiling.tiles() > 0 ? tiling.first_body_of(2 * tiling.tiles()) : 0;
  pool.run_ranges(count_of(bodies_.states) - tiled, 16 * kMaxLanes,
                  [&](std::uint32_t begin, std::uint32_t end) { kernels.drift(before, tiled + begin, tiled + end); });
  direct_.after_drift();
  springs_.measure(bodies_, context_.time);
}

// Sweeps the iterative constraints that are in no tile.
void BatchSolver::sweep_outer(Pass pass, ThreadPool& pool) {
  mouse_joint_.solve(bodies_);
  link_rows_.solve(pass, bodies_, context_);
  rows_.run_outer(pass, context_, pool);
}

// Brings the velocities to the instant of the positions. Without Verlet, only the mechanisms need that.
void BatchSolver::end_step(bool verlet, ThreadPool& pool) {
  context_.weight = 0;
  if (verlet) kick(0.5F, pool);
  direct_.solve_after_kick(context_, false, pool);
  if (verlet) {
    each_tile(pool, [&](std::uint32_t tile) {
      rows_.run_tile(tile, Pass::Relax, context_);
      rows_.run_tile(tile, Pass::Store, context_);
    });
    sweep_outer(Pass::Relax, pool);
  }
  direct_.solve_before_drift(context_, false, pool);
}

void BatchSolver::store(WorldState& state, const Batch& batch, ThreadPool& pool) {
  rows_.run_outer(Pass::Store, context_, pool);
  springs_.store(context_.h);
  link_rows_.store(bodies_, context_.h);
  pair_impacts_.store(impacts);
  direct_.store(impacts, pool);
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
    pair_impacts_.resolve(bodies_, context_.h, weight_of_kick(schedule, sub_step));
    kick(weight_of_kick(schedule, sub_step), pool);
    for (LiquidSolver& liquid : std::span(liquids_).first(liquid_count_))
      liquid.kick(sub_step, inputs.liquid_kernels, bodies_, pool);
    direct_.solve_after_kick(context_, true, pool);
    springs_.damp(bodies_);
    surface_contacts_.solve(bodies_, context_.h);
    cloths_.advance(bodies_, context_.time, pool);
    hairs_.advance(bodies_, pool);
    sweep_outer(Pass::Solve, pool);
    advance(inputs.kernels, weight_of_kick(schedule, sub_step + 1), pool);
    springs_.damp(bodies_);
    sweep_outer(Pass::Relax, pool);
  }
  end_step(schedule.verlet, pool);
  store(inputs.state, batch, pool);
}

}  // namespace mulli
