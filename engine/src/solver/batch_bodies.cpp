#include "solver/batch_bodies.hpp"

#include "core/limits.hpp"
#include "core/prefetch.hpp"
#include "matter/liquid_boundary.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kChunkSize = 256;

/// A body rests when no point of it is faster than this share of its size in a second, or than a centimetre a second.
constexpr float kRestRate = 0.03F;
constexpr float kRestSpeed = 0.01F;

/// A needle's middle moment of inertia is more than this many times its least.
constexpr float kNeedle = 12;

/// Joints, links and the mouse joint follow a body as it turns, and need its true angular velocity, so such a body is
/// never treated as a needle (see Swing).
SolverRotation solver_rotation_of(const Body& body, bool planar, bool held) {
  if (body.particle) return {};
  const mat3 m = inverse_inertia(body, planar);
  const bool needle = body.inverse_moments.x > kNeedle * body.inverse_moments.y && body.attachments == 0 && !held;
  return {body.rotation * body.principal_axes,
          body.inverse_moments,
          body.tumbles() && !planar && !body.rotation_locked() ? (needle ? 2.0F : 1.0F) : 0.0F,
          vec3(m[0][0], m[1][1], m[2][2]),
          0,
          vec3(m[0][1], m[0][2], m[1][2])};
}

/// Over a time t, v' = a − cv gives v + (a − cv)·t·f, with f = (1 − e⁻ˣ)/x and x = ct. This is 1/f to second order,
/// and never lets v overshoot a/c. `kick` adds to (1/f − x)·v, the other forces add theirs, and `damp` multiplies by f.
/// So forces that balance still do under damping.
float inverse_decay(float x) { return (1 + x + x * x / 2) / (1 + x / 2); }

/// Returns whether the body ran away, or strayed from its predicted path by 0.7 of its inner radius, beyond which its
/// centre may have entered something. A runaway body stops where it was.
bool write_back(Body& body, const SolverBody& motion, const SolverRotation& rotation, const WorldState& state) {
  const float dt = state.dt();
  const vec3 predicted = body.velocity * dt;
  body.force = vec3(0);
  const float fastest = length_squared(motion.velocity) + length_squared(motion.angular_velocity);
  if (!is_sane_speed(fastest + (body.particle ? 0 : rotation.rotation.w)) ||
      leaves_world(body.position, body.position + dvec3(motion.travel))) {
    body.velocity = body.angular_velocity = body.travel = vec3(0);
    body.sleep_timer = 0;
    return body.runaway = true;
  }
  const vec3 free = state.settings.planar ? vec3(1, 1, 0) : vec3(1);
  body.travel = motion.travel * free;
  body.position += dvec3(body.travel);
  body.velocity = motion.velocity * free;
  body.moved = true;
  if (!body.particle) {
    body.angular_velocity = motion.angular_velocity;
    if (motion.turn != vec3(0)) body.rotation = rotation.rotation * glm::conjugate(body.principal_axes);
  }
  const float speed_squared =
      std::max(length_squared(body.velocity) + length_squared(body.angular_velocity * body.outer_radius),
               length_squared(body.travel / dt));
  // A tied particle, a grain or a drop is a small part of something many times its size.
  const float size = body.outer_radius * (body.matter != kNone                    ? 20.0F
                                          : body.particle && body.attachments > 0 ? 5.0F
                                                                                  : 1.0F);
  body.sleep_timer = speed_squared < square(std::min(kRestRate * size, kRestSpeed)) ? body.sleep_timer + dt : 0;
  return body.collide && !body.sensor &&
         length_squared(body.travel - predicted) > square(0.7F * radius_against_bodies(body));
}

}  // namespace

void BatchBodies::load(const WorldState& state, const Batch& batch, std::span<const std::uint32_t> indices,
                       ThreadPool& pool) {
  indices_ = indices;
  ensure_capacity(states, batch.bodies.size() + kMaxLanes);  // for `seal`
  ensure_capacity(rotations, batch.bodies.size() + kMaxLanes);
  states.resize(batch.bodies.size() + 1);
  rotations.resize(states.size());
  resize(loads_, states.size());
  states[0] = {};
  damped_ = false;
  const bool planar = state.settings.planar;
  const vec3 gravity = state.gravity();
  const std::uint32_t held = state.grab ? state.grab->body() : kNone;
  pool.run_ranges(count_of(batch.bodies), kChunkSize, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin + 1; index <= end; ++index) {
      if (index + kPrefetchDistance <= end)
        prefetch<sizeof(Body)>(&state.bodies[batch.bodies[index + kPrefetchDistance - 1]]);
      const Body& body = state.bodies[batch.bodies[index - 1]];
      states[index] = {body.velocity, body.inverse_mass, body.angular_velocity};
      rotations[index] = solver_rotation_of(body, planar, batch.bodies[index - 1] == held);
      loads_[index] = {body.acceleration(gravity), body.linear_damping, vec3(0), body.angular_damping};
      if (body.torqued)
        loads_[index].angular_acceleration =
            rotations[index].inverse_inertia() * state.details[batch.bodies[index - 1]].torque;
      if (planar) loads_[index].acceleration.z = 0;
      if (body.linear_damping + body.angular_damping > 0 && !damped_) damped_ = true;
    }
  });
}

std::uint32_t BatchBodies::copy_kinematic(const Body& body) {
  states.push_back({body.velocity, 0, body.angular_velocity});
  rotations.push_back({body.rotation * body.principal_axes});
  return count_of(states) - 1;
}

void BatchBodies::seal() {
  states.resize((states.size() + kMaxLanes - 1) / kMaxLanes * kMaxLanes);
  rotations.resize(states.size());
  swings.assign(states.size(), {});
}

void BatchBodies::clear_carried(std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t index = std::max(begin, 1U); index < end; ++index) {
    carried[index].velocity = carried[index].angular_velocity = vec3(0);
    carried[index].inverse_mass = states[index].inverse_mass;
  }
}

void BatchBodies::kick(float time, ThreadPool& pool) {
  const bool damped = damped_;
  pool.run_ranges(count_of(loads_), kChunkSize, [this, time, damped](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
      const Load& load = loads_[index];
      SolverBody& motion = states[index];
      if (damped) {
        motion.velocity /= 1 + load.linear_damping * time / 2;
        motion.angular_velocity /= 1 + load.angular_damping * time / 2;
      }
      motion.velocity += load.acceleration * time;
      motion.angular_velocity += load.angular_acceleration * time;
      if (carried.empty()) continue;
      motion.velocity += carried[index].velocity;
      motion.angular_velocity += carried[index].angular_velocity;
    }
  });
}

void BatchBodies::damp(float time, ThreadPool& pool) {
  if (!damped_) return;
  pool.run_ranges(count_of(loads_), kChunkSize, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
      states[index].velocity /= inverse_decay(loads_[index].linear_damping * time);
      states[index].angular_velocity /= inverse_decay(loads_[index].angular_damping * time);
    }
  });
}

void BatchBodies::store(WorldState& state, const Batch& batch, ThreadPool& pool,
                        std::vector<std::uint32_t>& deflected) {
  deflected_.collect(pool, 0, count_of(batch.bodies), kChunkSize, [&](std::uint32_t index, auto& found, int) {
    const std::uint32_t slot = batch.bodies[index];
    if (index + kPrefetchDistance < batch.bodies.size())
      prefetch<sizeof(Body)>(&state.bodies[batch.bodies[index + kPrefetchDistance]]);
    if (std::exchange(state.bodies[slot].torqued, false)) state.details[slot].torque = vec3(0);
    vec3& spin = states[index + 1].angular_velocity;
    if (!state.bodies[slot].particle && rotations[index + 1].tumbles > 1) spin = swings[index + 1].rotation * spin;
    if (write_back(state.bodies[slot], states[index + 1], rotations[index + 1], state)) found.push_back(slot);
  });
  deflected_.append_to(deflected);
}

}  // namespace mulli
