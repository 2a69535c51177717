// Checks of handles.
#include "api/checks.hpp"

namespace mulli {
namespace {

template <class T, class Tag>
std::uint32_t slot_in(const Pool<T>& pool, Id<Tag> id, const char* field) {
  if (!pool.contains(id)) throw Error(field, id ? "the handle is stale: it has been removed" : "the handle is null");
  return id.index;
}

}  // namespace

std::uint32_t slot_of(const WorldState& state, BodyId id, const char* field) {
  if (state.bodies[slot_in(state.bodies, id, field)].particle) throw Error(field, "the handle is not a body's");
  return id.index;
}

std::uint32_t slot_of(const WorldState& state, ParticleId id, const char* field) {
  const Body& body = state.bodies[slot_in(state.bodies, id, field)];
  if (!body.particle || body.matter != kNone) throw Error(field, "the handle is not a particle's");
  return id.index;
}

std::uint32_t slot_of(const WorldState& state, JointId id, const char* field) {
  return slot_in(state.joints, id, field);
}
std::uint32_t slot_of(const WorldState& state, GearId id) { return slot_in(state.gears, id, "gear"); }
std::uint32_t slot_of(const WorldState& state, ThrusterId id) { return slot_in(state.thrusters, id, "thruster"); }
std::uint32_t slot_of(const WorldState& state, LinkId id) { return slot_in(state.links, id, "link"); }
std::uint32_t slot_of(const WorldState& state, AggregateId id) { return slot_in(state.aggregates, id, "aggregate"); }
std::uint32_t slot_of(const WorldState& state, ClothId id) { return slot_in(state.cloths, id, "cloth"); }
std::uint32_t slot_of(const WorldState& state, MatterId id, const char* field) {
  return slot_in(state.matter, id, field);
}
std::uint32_t slot_of(const WorldState& state, HairId id) { return slot_in(state.hairs, id, "hair"); }
std::uint32_t slot_of(const WorldState& state, EmitterId id, const char* field) {
  return slot_in(state.emitters, id, field);
}
std::uint32_t slot_of(const WorldState& state, ForceFieldId id) { return slot_in(state.fields, id, "field"); }

}  // namespace mulli
