// Adding, reading, changing and removing hair.
#include "api/checks.hpp"
#include "step/simulation.hpp"
#include "step/sleep.hpp"

namespace mulli {
namespace {

Hair make(const WorldState& state, const HairDef& def) {
  check(def);
  const std::uint32_t slot = slot_of(state, def.body);
  const Body& body = state.bodies[slot];
  return {def, *state.details[slot].geometry, body.rotation, body.velocity, body.angular_velocity};
}

}  // namespace

HairId World::add(const HairDef& def) {
  WorldState& state = impl_->state;
  return state.hairs.id<HairId>(state.hairs.insert(make(state, def)));
}

HairDef World::get(HairId id) const { return impl_->state.hairs[slot_of(impl_->state, id)].describe(); }

void World::set(HairId id, const HairDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  Hair hair = make(state, def);
  wake_hair(state, slot);
  state.hairs[slot] = std::move(hair);
}

void World::remove(HairId id) {
  wake_hair(impl_->state, slot_of(impl_->state, id));
  impl_->state.hairs.erase(id.index);
}

bool World::asleep(HairId id) const { return impl_->state.hairs[slot_of(impl_->state, id)].sleeping_island != kNone; }

std::vector<glm::dvec3> World::points(HairId id) const {
  const Hair& hair = impl_->state.hairs[slot_of(impl_->state, id)];
  const Body& body = impl_->state.bodies[hair.def.body.index];
  std::vector<dvec3> all;
  all.reserve(hair.count() + hair.strands());
  for (std::uint32_t strand = 0; strand < hair.strands(); ++strand) {
    const dvec3 root = body.position + rotate(body.rotation, hair.root[strand]);
    all.push_back(root);
    for (std::uint32_t j = 0; j < hair.segments(); ++j)
      all.push_back(root + dvec3(hair.offset[hair.vertex_of(strand, j)]));
  }
  return all;
}

}  // namespace mulli
