#include "step/hairs.hpp"

#include "state/attachments.hpp"
#include "step/sleep.hpp"

namespace mulli {
namespace {

void list_neighbours(const WorldState& state, const BroadPhase& broad_phase, Hair& hair,
                     std::vector<std::uint32_t>& found) {
  const Aabb box = state.hair_path(hair);
  found.clear();
  broad_phase.query(box, found);
  state.sort_dynamic_first(found);
  hair.neighbours.clear();
  for (const std::uint32_t particle : state.particles) {
    if (overlaps(box, state.particle_path(particle)) && state.bodies[particle].stops(kHairGroups))
      hair.neighbours.push_back({particle});
  }
  each_solid_link(state, kHairGroups, [&](const Obstacle& link, const Aabb& path) {
    if (overlaps(box, path)) hair.neighbours.push_back(link);
  });
  for (const std::uint32_t collider : found) {
    const std::uint32_t body = state.colliders[collider].owner.index;
    if (body != hair.def.body.index && !state.bodies[body].stops(kHairGroups)) continue;
    each_part_in(state.colliders[collider], state.bodies[body], box, [&](std::uint32_t triangle) {
      hair.neighbours.push_back({body, collider, triangle});
    });
  }
}

}  // namespace

void find_hair_neighbours(WorldState& state, const BroadPhase& broad_phase, std::vector<std::uint32_t>& found) {
  state.hairs.each([&](std::uint32_t slot) {
    Hair& hair = state.hairs[slot];
    const bool asleep = hair.sleeping_island != kNone;
    if (asleep && state.awake.empty()) return;
    list_neighbours(state, broad_phase, hair, found);
    hair.each_body([&](std::uint32_t body) {
      if (asleep && state.is_awake(body)) wake_hair(state, slot);
      if (!asleep && state.bodies[body].sleeping_island != kNone) wake(state, body);
    });
  });
}

void refit_hair(WorldState& state, std::uint32_t slot, const quat& old_rotation, bool new_shape) {
  const Body& body = state.bodies[slot];
  state.hairs.each([&](std::uint32_t index) {
    Hair& hair = state.hairs[index];
    if (hair.def.body.index != slot) return;
    if (new_shape) {
      hair = Hair(hair.def, *state.details[slot].geometry, body.rotation, body.velocity, body.angular_velocity);
    } else if (body.rotation != old_rotation) {
      const quat turn = body.rotation * glm::conjugate(old_rotation);
      for (std::uint32_t vertex = 0; vertex < hair.tension.size(); ++vertex)
        hair.offset.set(vertex, turn * hair.offset[vertex]);
      hair.update_bounds(body.rotation);
    }
  });
}

}  // namespace mulli
