#include "step/simulation.hpp"

#include "core/float_mode.hpp"
#include "core/limits.hpp"
#include "platform/cores.hpp"

#include "step/air.hpp"
#include "step/contacts/conveyors.hpp"
#include "step/emitters.hpp"
#include "step/force_fields.hpp"
#include "step/hairs.hpp"
#include "step/pouring.hpp"
#include "step/runaways.hpp"
#include "step/sleep.hpp"
#include "step/soft_obstacles.hpp"
#include "step/thrusters.hpp"

#include <chrono>

namespace mulli {
namespace {

/// Adds the time between its construction and its destruction to a total.
class Stopwatch {
 public:
  explicit Stopwatch(double& total_ms) : total_ms_(total_ms) {}
  ~Stopwatch() { total_ms_ += std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  double& total_ms_;
  Clock::time_point start_ = Clock::now();
};

void clear(Events& events) {
  events.begin.clear();
  events.end.clear();
  events.hits.clear();
  events.broken_joints.clear();
  events.broken_links.clear();
  events.frozen.clear();
  events.stuck_joints.clear();
  events.stuck_links.clear();
  events.shattered.clear();
}

}  // namespace

void Simulation::step() {
  [[maybe_unused]] const FloatMode mode;
  stats = {};
  const Stopwatch watch(stats.total_ms);
  clear(state.events);
  query_index.invalidate();
  apply_edits();
  drive_figures();
  fire_thrusters(state);
  apply_fields(state, fields_);
  apply_air(state);
  state.log.loads.swap(state.log.pending_loads);
  state.log.pending_loads.clear();
  collide();
  solve();
  finish_air(state);
  narrow_phase_.report(state, pool());
  if (state.settings.sleep) put_to_sleep(state, islands_);
  transmissions_.finish_step(state);
  constraints_.finish_step(state);
  freeze_runaways(*this, runaways_);
  drain_spills(state);
  step_effects();
  ++state.step_count;
}

void Simulation::apply_edits() {
  if (state.grab) {
    const auto* point = std::get_if<ClothPoint>(&state.grab->target);
    point != nullptr ? wake_cloth(state, point->cloth.index) : wake(state, state.grab->body());
  }
  if (state.hair_grab) wake_hair(state, state.hair_grab->hair.index);
  wake_disturbed(state, *broad_phase);
  PairSearch::purge(state);
}

void Simulation::drive_figures() {
  state.aggregates.each([&](std::uint32_t slot) {
    const AggregateDef& def = state.aggregates[slot].def;
    if (def.type != AggregateType::StickFigure) return;
    if (def.dance > 0) wake(state, def.particles[0].index);
    if (!state.is_awake(def.particles[0].index)) return;
    dance(def, state.bodies, state.gravity(), state.clock(), [&](std::uint32_t body, const vec3& force) {
      state.apply({body, ForceSource::Thruster, force});
    });
  });
}

// A body that is touched wakes and has pairs of its own, so the search repeats until nothing more wakes.
void Simulation::collide() {
  narrow_phase_.begin_step();
  {
    const Stopwatch watch(stats.broad_phase_ms);
    pair_search_.refit_boxes(state, pool());
  }
  {
    // One thread updates the broad phase while the others run the narrow phase on the existing pairs.
    const Stopwatch watch(stats.narrow_phase_ms);
    double upkeep_ms = 0;
    narrow_phase_.measure(state, pool(), [&] {
      const Stopwatch upkeep(upkeep_ms);
      pair_search_.move_boxes(state, *broad_phase);
    });
    stats.broad_phase_ms += upkeep_ms / pool().size();
    stats.narrow_phase_ms -= upkeep_ms / pool().size();
  }
  for (std::uint32_t asleep = kNone; asleep != state.sleeping.count();) {
    asleep = state.sleeping.count();
    {
      const Stopwatch watch(stats.broad_phase_ms);
      pair_search_.find(state, *broad_phase, pool());
    }
    const Stopwatch watch(stats.narrow_phase_ms);
    narrow_phase_.measure(state, pool());
    if (asleep != state.sleeping.count()) continue;
    particle_pairs_.find(state, *broad_phase, pool());
    link_pairs_.find(state, *broad_phase);
    soft_neighbours_.find(state, *broad_phase);
    find_hair_neighbours(state, *broad_phase, near_hair_);
  }
  const Stopwatch watch(stats.narrow_phase_ms);

  particle_pairs_.commit(state, pool());
  link_pairs_.commit(state);
  for (const std::uint32_t slot : state.edited_bodies) state.bodies[slot].edited = false;
  state.edited_bodies.clear();
}

void Simulation::solve() {
  const Stopwatch watch(stats.solver_ms);
  {
    const Stopwatch part(stats.islands_ms);
    constraints_.gather(state, pool());
    transmissions_.gather(state);
    edges_.clear();
    constraints_.list_edges(edges_);
    transmissions_.list_edges(edges_);
    narrow_phase_.list_edges(edges_);
    particle_pairs_.list_edges(edges_);
    edges_.emplace_back(link_pairs_.edges());
    mark_conveyors(state, edges_, pool());
    islands_.build(state, edges_, soft_neighbours_, pool());
  }
  solver_.solve(state, islands_.batches(), *broad_phase, soft_neighbours_, pool());
  runaways_.clear();
  for (const std::uint32_t slot : solver_.deflected()) {
    if (state.bodies[slot].runaway) runaways_.push_back(slot);
  }
  move_kinematic_bodies();
  tunnel_guard_.check(state, *broad_phase, solver_.deflected());
  stats.awake = count_of(state.awake);
  stats.pairs = narrow_phase_.count() + particle_pairs_.count();
  stats.contacts = islands_.contact_count();
  stats.islands = islands_.count();
  stats.approximations = solver_.approximations();
  // The pair search leaves the colliders of a crowd marked as moved.
  stats.approximations.crowded = count_of(state.moved_colliders) + particle_pairs_.crowded();
  islands_.count_approximations(stats.approximations);
  for (const Batch& batch : islands_.batches()) stats.sub_steps = std::max(stats.sub_steps, batch.schedule.sub_steps);
}

void Simulation::move_kinematic_bodies() {
  for (const std::uint32_t slot : state.moving_kinematic) {
    Body& body = state.bodies[slot];
    if (leaves_world(body.position, body.position + dvec3(body.velocity * state.dt()))) {
      runaways_.push_back(slot);
      continue;
    }
    body.travel = body.velocity * state.dt();
    body.position += dvec3(body.velocity) / double{state.settings.rate};
    if (body.angular_velocity != vec3(0)) {
      body.rotation = glm::normalize(rotation_by(body.angular_velocity * state.dt()) * body.rotation);
    }
    body.moved = true;
  }
}

void Simulation::step_effects() {
  const Stopwatch watch(stats.effects_ms);
  const CollisionScene scenery{state.bodies, state.colliders, *broad_phase,
                               [this](const Aabb& region, const dvec3& origin, std::vector<SoftObstacle>& found) {
                                 list_soft_obstacles(state, region, origin, found);
                               }};
  effects_.step(state.emitters, {1.0 / state.settings.rate, state.gravity(), state.settings.planar, scenery,
                                 state.details, state.events.hits, fields_, pool()});
  pour_and_drain(state, *broad_phase, effects_.poured());
}

void Simulation::rebuild_broad_phase() {
  query_index.invalidate();
  broad_phase = make_broad_phase(state.settings.broad_phase);
  state.colliders.each([&](std::uint32_t slot) {
    if (!state.colliders[slot].removed) broad_phase->insert(slot, state.colliders[slot].fat);
  });
}

ThreadPool& Simulation::pool() const {
  if (!pool_) {
    // A thread with no core of its own only holds the others up.
    const int cores = available_cores();
    pool_ = std::make_unique<ThreadPool>(threads_ > 0 ? std::min(threads_, cores) : cores);
  }
  return *pool_;
}

void Simulation::set_threads(int count) {
  if (std::exchange(threads_, count) != count) pool_.reset();
}

}  // namespace mulli
