#include "state/waking.hpp"

#include <algorithm>

namespace mulli {
namespace {

void wake_island(WorldState& state, std::uint32_t slot) {
  const SleepingIsland& island = state.sleeping[slot];
  for (const std::uint32_t body : island.bodies) {
    state.bodies[body].sleeping_island = kNone;
    state.bodies[body].sleep_timer = 0;
    set_awake(state, body, true);
    mark_moved(state, body);
  }
  for (const std::uint32_t cloth : island.cloths) {
    state.cloths[cloth].sleeping_island = kNone;
    state.cloths[cloth].sleep_timer = 0;
  }
  for (const std::uint32_t hair : island.hairs) {
    state.hairs[hair].sleeping_island = kNone;
    state.hairs[hair].sleep_timer = 0;
  }
  for (const Contact& contact : island.contacts)
    append(state.contacts.bucket_of(contact).contacts, Contact(contact)).invalidate();
  state.sleeping.erase(slot);
}

}  // namespace

void wake(WorldState& state, std::uint32_t body) {
  state.bodies[body].sleep_timer = 0;
  if (state.bodies[body].sleeping_island != kNone) wake_island(state, state.bodies[body].sleeping_island);
}

void wake_cloth(WorldState& state, std::uint32_t cloth) {
  state.cloths[cloth].sleep_timer = 0;
  if (state.cloths[cloth].sleeping_island != kNone) wake_island(state, state.cloths[cloth].sleeping_island);
}

void wake_hair(WorldState& state, std::uint32_t hair) {
  state.hairs[hair].sleep_timer = 0;
  if (state.hairs[hair].sleeping_island != kNone) wake_island(state, state.hairs[hair].sleeping_island);
}

void wake_all(WorldState& state) {
  state.bodies.each([&](std::uint32_t body) { wake(state, body); });
  state.cloths.each([&](std::uint32_t cloth) { wake_cloth(state, cloth); });
  state.hairs.each([&](std::uint32_t hair) { wake_hair(state, hair); });
}

void set_awake(WorldState& state, std::uint32_t body, bool awake) {
  const auto place = std::ranges::lower_bound(state.moving_kinematic, body);
  const bool listed = place != state.moving_kinematic.end() && *place == body;
  if (listed != (awake && !state.bodies[body].dynamic()))
    listed ? state.moving_kinematic.erase(place) : state.moving_kinematic.insert(place, body);
  if (awake == state.is_awake(body)) return;
  if (awake) {
    state.awake_index[body] = count_of(state.awake);
    state.awake.push_back(body);
    return;
  }
  const std::uint32_t last = state.awake.back();
  state.awake[state.awake_index[body]] = last;
  state.awake_index[last] = state.awake_index[body];
  state.awake_index[body] = kNone;
  state.awake.pop_back();
}

void mark_moved(WorldState& state, std::uint32_t body) {
  for (std::uint32_t slot = state.bodies[body].first_collider; slot != kNone; slot = state.colliders[slot].next) {
    if (!std::exchange(state.colliders[slot].moved, true)) state.moved_colliders.push_back(slot);
  }
}

}  // namespace mulli
