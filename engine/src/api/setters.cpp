// Setters that change one thing about a body, joint or link. They keep its colliders, pairs and warm start, and their
// cost does not depend on the size of the world.
#include "api/checks.hpp"
#include "core/limits.hpp"
#include "state/attachments.hpp"
#include "state/transmissions.hpp"
#include "state/waking.hpp"
#include "step/body_edits.hpp"

namespace mulli {
namespace {

/// Converts a quaternion to the rotation vector of the shortest rotation, rad.
vec3 rotation_vector(const quat& rotation) {
  const dvec3 axis = dvec3(rotation.x, rotation.y, rotation.z) * (rotation.w < 0 ? -1.0 : 1.0);
  const double sine = glm::length(axis);
  if (sine == 0) return vec3(0);
  // The standard library's arctangent differs from one system to the next, so the half angle θ is found by iterating on
  // our own sine and cosine. Each iteration adds sin(θ − half), which turns an error e into e − sin e ≈ e³/6.
  double half = sine;
  for (int iteration = 0; iteration < 4; ++iteration) {
    const glm::dvec2 unit = cos_sin(half);
    half += sine * unit.x - std::abs(rotation.w) * unit.y;
  }
  return axis * (2 * half / sine);
}

void check_velocities(const vec3& velocity, const vec3& angular_velocity) {
  check_vector("velocity", velocity, kFastest);
  check_vector("angular_velocity", angular_velocity, kFastest);
}

/// Returns a joint, or throws Error if its type has no motor and no spring.
Joint& driven_joint(WorldState& state, JointId id) {
  Joint& joint = state.joints[slot_of(state, id)];
  if (!has_motor(joint.def.type)) throw Error("joint", "has no motor and no spring; a hinge, a slider or a wheel does");
  return joint;
}

void wake_ends(WorldState& state, std::uint32_t a, std::uint32_t b) {
  wake(state, a);
  if (b != kNone) wake(state, b);
}

}  // namespace

void World::set_pose(BodyId id, const glm::dvec3& position, const glm::quat& rotation) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  check_position("position", position);
  move_body(*impl_, slot, position, unit_rotation("rotation", rotation));
}

void World::set_position(ParticleId id, const glm::dvec3& position) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  check_position("position", position);
  move_body(*impl_, slot, position, kNoRotation);
}

void World::set_velocity(BodyId id, const glm::vec3& velocity, const glm::vec3& angular_velocity) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  check_velocities(velocity, angular_velocity);
  set_body_velocity(impl_->state, slot, velocity, angular_velocity);
}

void World::set_velocity(ParticleId id, const glm::vec3& velocity) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  check_velocities(velocity, vec3(0));
  set_body_velocity(impl_->state, slot, velocity, vec3(0));
}

void World::move_kinematic(BodyId id, const glm::dvec3& position, const glm::quat& rotation) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  const Body& body = state.bodies[slot];
  if (body.type != BodyType::Kinematic) throw Error("body", "is not kinematic; use set_pose or set_velocity");
  check_position("position", position);
  const quat target = unit_rotation("rotation", rotation);
  const dvec3 centre = position + rotate(target, state.details[slot].geometry->centre);
  const vec3 velocity = (centre - body.position) * double{state.settings.rate};
  const vec3 angular_velocity = rotation_vector(target * glm::conjugate(body.rotation)) * state.settings.rate;
  check_velocities(velocity, angular_velocity);
  set_body_velocity(state, slot, velocity, angular_velocity);
}

void World::set_motor(JointId id, float speed, float max_force) {
  Joint& joint = driven_joint(impl_->state, id);
  check_motor(speed, max_force);
  if (joint.def.motor_speed == speed && joint.def.motor_force == max_force) return;
  joint.def.motor_speed = speed;
  joint.def.motor_force = max_force;
  set_free_rows(joint);
  wake_ends(impl_->state, joint.a, joint.b);
}

void World::set_spring_rest(JointId id, float rest) {
  Joint& joint = driven_joint(impl_->state, id);
  check_rest(joint.layout(), rest);
  if (std::exchange(joint.def.rest, rest) == rest) return;
  set_free_rows(joint);
  wake_ends(impl_->state, joint.a, joint.b);
}

void World::set_rest_length(LinkId id, float length) {
  Link& link = impl_->state.links[slot_of(impl_->state, id)];
  check_length(length);
  const RowKind kind = link.kind();
  if (std::exchange(link.def.length, length) == length) return;
  if (link.kind() != kind) link.record.clear_loads();
  wake_link(impl_->state, id.index);
}

}  // namespace mulli
