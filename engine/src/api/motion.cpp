// The methods of World that read motion, apply forces and impulses, and grab.
#include "api/checks.hpp"
#include "state/attachments.hpp"
#include "step/simulation.hpp"
#include "step/sleep.hpp"

#include <fmt/core.h>

namespace mulli {
namespace {

constexpr double kLargestLoad = 1e18;  // N, N·m or N·s

/// Calls `on_body(slot)` for a body or particle. For a cloth point it calls `on_cloth(cloth, place)`, where `place` is
/// the point's index in the cloth's arrays.
template <class OnBody, class OnCloth>
auto with_target(const WorldState& state, const Target& target, const OnBody& on_body, const OnCloth& on_cloth) {
  if (const auto* body = std::get_if<BodyId>(&target)) return on_body(slot_of(state, *body));
  if (const auto* particle = std::get_if<ParticleId>(&target)) return on_body(slot_of(state, *particle));
  const auto& point = std::get<ClothPoint>(target);
  const Cloth& cloth = state.cloths[slot_of(state, point.cloth)];
  if (point.index >= cloth.index_count()) {
    throw Error("index", fmt::format("is {}, but the cloth has {} points", point.index, cloth.index_count()));
  }
  return on_cloth(cloth, cloth.vertex_of(point.index));
}

void add_force(WorldState& state, std::uint32_t slot, const vec3& force, const vec3& torque) {
  check_vector("force", force, kLargestLoad);
  check_vector("torque", torque, kLargestLoad);
  Body& body = state.bodies[slot];
  if (!body.dynamic()) return;
  wake(state, slot);
  state.apply({slot, ForceSource::Hand, force, torque});
}

void add_impulse(WorldState& state, std::uint32_t slot, const vec3& impulse, const vec3& arm) {
  check_vector("impulse", impulse, kLargestLoad);
  Body& body = state.bodies[slot];
  if (!body.dynamic()) return;
  wake(state, slot);
  body.velocity += impulse * body.inverse_mass;
  body.angular_velocity += inverse_inertia(body, state.settings.planar) * glm::cross(arm, impulse);
  state.remove_forbidden_motion(slot);
}

vec3 arm_to(const WorldState& state, std::uint32_t slot, const dvec3& point) {
  check_position("point", point);
  return point - state.bodies[slot].position;
}

}  // namespace

glm::dvec3 World::position(const Target& target) const {
  return with_target(
      impl_->state, target, [&](std::uint32_t slot) { return impl_->state.bodies[slot].position; },
      [](const Cloth& cloth, std::uint32_t place) { return cloth.origin + dvec3(cloth.position[place]); });
}

glm::vec3 World::velocity(const Target& target) const {
  return with_target(
      impl_->state, target, [&](std::uint32_t slot) { return impl_->state.bodies[slot].velocity; },
      [](const Cloth& cloth, std::uint32_t place) { return cloth.velocity[place]; });
}

float World::mass(const Target& target) const {
  return with_target(
      impl_->state, target, [&](std::uint32_t slot) { return impl_->state.details[slot].mass; },
      [&](const Cloth& cloth, std::uint32_t place) {
        return cloth.index_at(place) == std::get<ClothPoint>(target).index ? cloth.point_mass() : 0;
      });
}

bool World::asleep(const Target& target) const {
  return kNone != with_target(
                      impl_->state, target,
                      [&](std::uint32_t slot) { return impl_->state.bodies[slot].sleeping_island; },
                      [](const Cloth& cloth, std::uint32_t) { return cloth.sleeping_island; });
}

glm::quat World::rotation(BodyId id) const { return impl_->state.bodies[slot_of(impl_->state, id)].rotation; }

glm::vec3 World::angular_velocity(BodyId id) const {
  return impl_->state.bodies[slot_of(impl_->state, id)].angular_velocity;
}

glm::vec3 World::velocity_at(BodyId id, const glm::dvec3& point) const {
  const std::uint32_t slot = slot_of(impl_->state, id);
  return impl_->state.bodies[slot].velocity_at(arm_to(impl_->state, slot, point));
}

glm::dmat4 World::transform(BodyId id) const {
  const Body& body = impl_->state.bodies[slot_of(impl_->state, id)];
  glm::dmat4 matrix = glm::mat4_cast(glm::dquat(body.rotation));
  matrix[3] = glm::dvec4(origin_of(body, impl_->state.details[id.index]), 1);
  return matrix;
}

glm::mat3 World::inertia(BodyId id) const {
  const Body& body = impl_->state.bodies[slot_of(impl_->state, id)];
  const BodyDetails& details = impl_->state.details[id.index];
  return tensor_in_world(body.rotation * body.principal_axes, details.mass * details.geometry->gyration);
}

void World::apply_force(BodyId id, const glm::vec3& force) {
  add_force(impl_->state, slot_of(impl_->state, id), force, vec3(0));
}

void World::apply_force(BodyId id, const glm::vec3& force, const glm::dvec3& point) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  add_force(impl_->state, slot, force, glm::cross(arm_to(impl_->state, slot, point), force));
}

void World::apply_torque(BodyId id, const glm::vec3& torque) {
  add_force(impl_->state, slot_of(impl_->state, id), vec3(0), torque);
}

void World::apply_impulse(BodyId id, const glm::vec3& impulse, const glm::dvec3& point) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  add_impulse(impl_->state, slot, impulse, arm_to(impl_->state, slot, point));
}

void World::apply_force(ParticleId id, const glm::vec3& force) {
  add_force(impl_->state, slot_of(impl_->state, id), force, vec3(0));
}

void World::apply_impulse(ParticleId id, const glm::vec3& impulse) {
  add_impulse(impl_->state, slot_of(impl_->state, id), impulse, vec3(0));
}

void World::grab(const Target& target, const glm::dvec3& point) {
  check_position("point", point);
  WorldState& state = impl_->state;
  state.grab = with_target(
      state, target,
      [&](std::uint32_t slot) -> std::optional<Grab> {
        const Body& body = state.bodies[slot];
        if (!body.dynamic()) return {};
        const vec3 arm = glm::conjugate(body.rotation) * vec3(point - body.position);
        return Grab{target, arm, point, connected_mass(state, slot)};
      },
      [&](const Cloth& cloth, std::uint32_t place) -> std::optional<Grab> {
        if (cloth.inverse_mass[place] == 0) return {};
        return Grab{target, point - cloth.origin - dvec3(cloth.position[place]), point};
      });
  state.hair_grab.reset();
}

void World::move_grab(const glm::dvec3& goal) {
  check_position("goal", goal);
  if (impl_->state.grab) impl_->state.grab->goal = goal;
  if (impl_->state.hair_grab) impl_->state.hair_grab->goal = goal;
}

void World::release_grab() {
  impl_->state.grab.reset();
  impl_->state.hair_grab.reset();
}

std::optional<glm::dvec3> World::grabbed_point() const {
  if (const std::optional<HairGrab>& lock = impl_->state.hair_grab) {
    const auto& [strand, segment, offset] = lock->points.front();
    return impl_->state.hair_point(impl_->state.hairs[lock->hair.index], strand, segment) - dvec3(offset);
  }
  const std::optional<Grab>& grab = impl_->state.grab;
  if (!grab) return {};
  const auto* body = std::get_if<BodyId>(&grab->target);
  return position(grab->target) + rotate(body != nullptr ? rotation(*body) : kNoRotation, grab->arm);
}

}  // namespace mulli
