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

void let_go(WorldState& state, HairId id) {
  if (state.hair_grab && state.hair_grab->hair == id) state.hair_grab.reset();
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
  const HairDef& old = state.hairs[slot].def;
  if (def.strands != old.strands || def.resolution != old.resolution) {
    let_go(state, id);
  } else if (!def.points.empty()) {
    hair.refit_strands(state.hairs[slot].remaining, state.bodies[def.body.index].rotation);
  }
  state.hairs[slot] = std::move(hair);
}

void World::remove(HairId id) {
  wake_hair(impl_->state, slot_of(impl_->state, id));
  let_go(impl_->state, id);
  impl_->state.hairs.erase(id.index);
}

// Each strand is held by its nearest point. The strand that passes nearest comes first.
void World::grab(HairId id, const glm::dvec3& point, float radius) {
  check_position("point", point);
  check_non_negative("radius", radius);
  WorldState& state = impl_->state;
  const Hair& hair = state.hairs[slot_of(state, id)];
  HairGrab lock{id, point};
  const auto distance_of = [](const HairGrab::Point& held) { return glm::length(held.offset); };
  for (std::uint32_t strand = 0; strand < hair.strands(); ++strand) {
    HairGrab::Point nearest{.offset = vec3(kHuge)};
    for (std::uint32_t segment = 0; segment < hair.segments(); ++segment) {
      const HairGrab::Point own{strand, segment, state.hair_point(hair, strand, segment) - point};
      if (distance_of(own) < distance_of(nearest)) nearest = own;
    }
    if (square(distance_of(nearest)) <= square(radius) + square(hair.spacing() / 2)) lock.points.push_back(nearest);
  }
  std::ranges::stable_sort(lock.points, {}, distance_of);
  release_grab();
  if (!lock.points.empty()) state.hair_grab = std::move(lock);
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
