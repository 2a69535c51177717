// The methods of World that take any kind of handle.
#include "api/checks.hpp"
#include "step/simulation.hpp"

namespace mulli {
namespace {

template <class IdType, class State>
auto& pool_of(State& state) {
  if constexpr (std::is_same_v<IdType, JointId>) {
    return state.joints;
  } else if constexpr (std::is_same_v<IdType, ThrusterId>) {
    return state.thrusters;
  } else if constexpr (std::is_same_v<IdType, LinkId>) {
    return state.links;
  } else if constexpr (std::is_same_v<IdType, AggregateId>) {
    return state.aggregates;
  } else if constexpr (std::is_same_v<IdType, ClothId>) {
    return state.cloths;
  } else if constexpr (std::is_same_v<IdType, MatterId>) {
    return state.matter;
  } else if constexpr (std::is_same_v<IdType, HairId>) {
    return state.hairs;
  } else if constexpr (std::is_same_v<IdType, EmitterId>) {
    return state.emitters;
  } else if constexpr (std::is_same_v<IdType, ForceFieldId>) {
    return state.fields;
  } else if constexpr (std::is_same_v<IdType, GearId>) {
    return state.gears;
  } else {
    return state.bodies;
  }
}

/// Returns whether a slot holds the kind of object that IdType names. Bodies, particles and grains share one pool.
template <class IdType>
bool is_kind(const WorldState& state, std::uint32_t slot) {
  if constexpr (std::is_same_v<IdType, BodyId>) return !state.bodies[slot].particle;
  if constexpr (std::is_same_v<IdType, ParticleId>)
    return state.bodies[slot].particle && state.bodies[slot].matter == kNone;
  return true;
}

/// Returns a reference to an object's user data. Throws Error for a stale handle.
template <class IdType>
std::uint64_t& user_data_of(WorldState& state, IdType id) {
  const std::uint32_t slot = slot_of(state, id);
  auto& item = pool_of<IdType>(state)[slot];
  if constexpr (std::is_same_v<decltype(item), Body&>) {
    return state.details[slot].user_data;
  } else if constexpr (requires { item.def; }) {
    return item.def.user_data;
  } else {
    return item.user_data;
  }
}

}  // namespace

template <class Tag>
bool World::contains(Id<Tag> id) const {
  return pool_of<Id<Tag>>(impl_->state).contains(id) && is_kind<Id<Tag>>(impl_->state, id.index);
}

template <class IdType>
std::vector<IdType> World::all() const {
  const auto& pool = pool_of<IdType>(impl_->state);
  std::vector<IdType> ids;
  pool.each([&](std::uint32_t slot) {
    if (is_kind<IdType>(impl_->state, slot)) ids.push_back(pool.template id<IdType>(slot));
  });
  return ids;
}

template <class Tag>
std::uint64_t World::user_data(Id<Tag> id) const {
  return user_data_of(impl_->state, id);
}

template <class Tag>
void World::set_user_data(Id<Tag> id, std::uint64_t data) {
  user_data_of(impl_->state, id) = data;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define MULLI_HANDLE_METHODS(IdType)                     \
  template bool World::contains(IdType) const;           \
  template std::vector<IdType> World::all() const;       \
  template std::uint64_t World::user_data(IdType) const; \
  template void World::set_user_data(IdType, std::uint64_t)
// NOLINTEND(bugprone-macro-parentheses)

MULLI_HANDLE_METHODS(BodyId);
MULLI_HANDLE_METHODS(JointId);
MULLI_HANDLE_METHODS(ThrusterId);
MULLI_HANDLE_METHODS(ParticleId);
MULLI_HANDLE_METHODS(LinkId);
MULLI_HANDLE_METHODS(AggregateId);
MULLI_HANDLE_METHODS(ClothId);
MULLI_HANDLE_METHODS(MatterId);
MULLI_HANDLE_METHODS(HairId);
MULLI_HANDLE_METHODS(EmitterId);
MULLI_HANDLE_METHODS(ForceFieldId);
MULLI_HANDLE_METHODS(GearId);

}  // namespace mulli
