#include "solver/soft/moving_solid.hpp"

#include "geometry/segment.hpp"
#include "solver/springs.hpp"

namespace mulli {

// The last sub-step of the step before is taken to have had the present velocity.
void MovingSolid::add_end(int which, const WorldState& state, std::uint32_t slot, const vec3& anchor,
                          const dvec3& origin, float h, BatchBodies& bodies) {
  const Body& body = state.bodies[slot];
  const std::uint32_t index = bodies.index_of(state, slot);
  ends_[which] = {.index = index,
                  .start = body.position - origin,
                  .anchor = frame_of(body, index) * anchor,
                  .travel = body.velocity * -h,
                  .turn = body.angular_velocity * -h};
  moves = moves || index != 0;
  inverse_mass = std::max(inverse_mass, bodies.states[index].inverse_mass);
}

MovingSolid::MovingSolid(const WorldState& state, const Obstacle& from, const dvec3& origin, float h,
                         BatchBodies& bodies)
    : obstacle(from) {
  const Body& body = state.bodies[from.body];
  const float dt = state.dt();
  if (is_link()) {
    const LinkDef& def = state.links[from.link].def;
    add_end(0, state, from.body, def.anchor_a, origin, h, bodies);
    add_end(1, state, from.other_end, def.anchor_b, origin, h, bodies);
    convex.radius = def.radius;
    friction = body.friction;
    update_pose(bodies);
    box = kEmptyAabb;
    for (const int which : {0, 1}) {
      const vec3 travel = velocity_at(bodies, end(which)) * dt;
      box = merged(box, swept(grown({end(which), end(which)}, def.radius), travel));
      sweep = std::max(sweep, glm::length(travel));
    }
    return;
  }
  const Part part =
      body.particle ? Part{make_sphere(body.inner_radius)} : state.colliders[from.collider].part_at(from.triangle);
  add_end(0, state, from.body, vec3(0), origin, h, bodies);
  convex = part.convex;
  is_matter = body.matter != kNone;
  friction = friction_of(part, body);
  local_ = Pose{vec3(0), frame_of(body, ends_[0].index)} * part.pose;
  update_pose(bodies);
  const float swing =
      body.particle ? 0 : glm::length(body.angular_velocity) * state.colliders[from.collider].lever * dt;
  sweep = glm::length(body.velocity) * dt + swing;
  box = swept(grown(bounds(convex, pose), swing), body.velocity * dt);
}

void MovingSolid::update_pose(const BatchBodies& bodies) {
  for (End& one : std::span(ends_).first(is_link() ? 2 : 1)) {
    const SolverBody& motion = bodies.states[one.index];
    one.moved = motion.travel - std::exchange(one.travel, motion.travel);
    one.turned = motion.turn - std::exchange(one.turn, motion.turn);
    one.centre = one.start + motion.travel;
    if (is_link()) one.arm = bodies.rotations[one.index].rotation * one.anchor;
  }
  if (is_link()) {
    const Part capsule = capsule_between(end(0), end(1), convex.radius);
    convex = capsule.convex;
    pose = capsule.pose;
  } else {
    pose = Pose{ends_[0].centre, bodies.rotations[ends_[0].index].rotation} * local_;
  }
  axes = glm::mat3_cast(pose.rotation);
}

float MovingSolid::along(const vec3& point) const { return share_along(end(0), end(1), point); }

float MovingSolid::response_at(const BatchBodies& bodies, const vec3& point) const {
  const auto response = [&](const End& one, const vec3& arm) {
    return point_response(bodies.states[one.index].inverse_mass, bodies.rotations[one.index].inverse_moments, arm);
  };
  if (inverse_mass == 0) return 0;
  if (!is_link()) return response(ends_[0], point - ends_[0].centre);
  const float share = along(point);
  return square(1 - share) * response(ends_[0], ends_[0].arm) + square(share) * response(ends_[1], ends_[1].arm);
}

void MovingSolid::apply_impulse(BatchBodies& bodies, const vec3& point, const vec3& impulse) const {
  if (inverse_mass == 0) return;
  if (!is_link()) return bodies.apply_impulse(ends_[0].index, point - ends_[0].centre, impulse);
  const float share = along(point);
  bodies.apply_impulse(ends_[0].index, ends_[0].arm, impulse * (1 - share));
  bodies.apply_impulse(ends_[1].index, ends_[1].arm, impulse * share);
}

void MovingSolid::apply_couple(BatchBodies& bodies, const vec3& couple) const {
  if (!is_link()) {
    bodies.states[ends_[0].index].angular_velocity += bodies.rotations[ends_[0].index].inverse_inertia() * couple;
    return;
  }
  const vec3 span = end(1) - end(0);
  const vec3 impulse = glm::cross(couple, span) / std::max(length_squared(span), 1e-12F);
  apply_impulse(bodies, end(0), -impulse);
  apply_impulse(bodies, end(1), impulse);
}

vec3 MovingSolid::spin(const BatchBodies& bodies) const {
  if (!is_link()) return bodies.states[ends_[0].index].angular_velocity;
  const vec3 span = end(1) - end(0);
  return glm::cross(span, velocity_at(bodies, end(1)) - velocity_at(bodies, end(0))) /
         std::max(length_squared(span), 1e-12F);
}

}  // namespace mulli
