#include "api/sticking.hpp"

#include "state/attachments.hpp"

namespace mulli {
namespace {

/// Returns each sticky body with what pressed on it, by slot and sorted. A pair that only touches is left out, so that
/// a thing which has been torn off can leave.
std::vector<std::pair<std::uint32_t, std::uint32_t>> pressed_pairs(const WorldState& state) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  const auto search = [&](const std::vector<Contact>& contacts) {
    for (const Contact& contact : contacts) {
      if (contact.count == 0 || contact.impulse <= 0 || !state.pair_exists(contact)) continue;
      if (state.bodies[contact.body_a].sticky) pairs.emplace_back(contact.body_a, contact.body_b);
      if (state.bodies[contact.body_b].sticky) pairs.emplace_back(contact.body_b, contact.body_a);
    }
  };
  for (const ContactTable::Bucket& bucket : state.contacts.buckets) search(bucket.contacts);
  search(state.particle_contacts.records);
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace

void stick_touching(World& world, WorldState& state) {
  if (!state.any_sticky) return;
  for (const auto& [sticky, other] : pressed_pairs(state)) {
    // A pair that has just been attached no longer collides, so its other contacts add nothing.
    if (state.bodies[other].matter != kNone || !may_collide(state, sticky, other)) continue;
    const Body& surface = state.bodies[sticky];
    const auto id = state.bodies.id<BodyId>(sticky);
    const float limit = state.details[sticky].stick_force;
    if (state.bodies[other].particle) {
      const vec3 anchor = glm::conjugate(surface.rotation) * vec3(state.bodies[other].position - surface.position);
      const LinkDef tie{.type = LinkType::Rod,
                        .a = id,
                        .b = state.bodies.id<ParticleId>(other),
                        .anchor_a = anchor,
                        .length = 0,
                        .break_force = limit,
                        .collide_connected = false};
      state.events.stuck_links.push_back(world.add(tie));
    } else {
      const Body& lighter = surface.inverse_mass > state.bodies[other].inverse_mass ? surface : state.bodies[other];
      const JointDef weld{.type = JointType::Weld,
                          .a = state.bodies.id<BodyId>(other),
                          .b = id,
                          .anchor = lighter.position,
                          .break_force = limit};
      state.events.stuck_joints.push_back(world.add(weld));
    }
  }
}

}  // namespace mulli
