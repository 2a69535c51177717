#include "world/sleep.hpp"

#include "world/hairs.hpp"
#include "world/islands.hpp"
#include "world/pairs.hpp"

#include <algorithm>

namespace mulli {
namespace {

void wake_island(WorldState& state, std::uint32_t slot) {
  const SleepingIsland& island = state.sleeping[slot];
  for (const std::uint32_t body : island.bodies) {
    state.bodies[body].sleeping_island = kNone;
    state.bodies[body].rest_time = 0;
    set_awake(state, body, true);
    look_for_pairs(state, body);
  }
  for (const std::uint32_t cloth : island.cloths) {
    state.cloths[cloth].sleeping_island = kNone;
    state.cloths[cloth].rest_time = 0;
  }
  for (const std::uint32_t hair : island.hairs) {
    state.hairs[hair].sleeping_island = kNone;
    state.hairs[hair].rest_time = 0;
  }
  for (const Contact& contact : island.contacts) state.contacts.emplace_back(contact).forget_pose();
  state.sleeping.erase(slot);
}

void wake_points_in(WorldState& state, const Aabb& place) {
  state.cloths.each([&](std::uint32_t slot) {
    if (overlaps(state.cloths[slot].world_bounds(), place)) wake_cloth(state, slot);
  });
  state.hairs.each([&](std::uint32_t slot) {
    if (overlaps(swept_bounds(state.hairs[slot], state), place)) wake_hair(state, slot);
  });
  for (const std::uint32_t slot : state.particles) {
    const Body& body = state.bodies[slot];
    if (overlaps(placed(grown({}, 2 * body.reach), body.position), place)) wake(state, slot);
  }
}

/// A contact stays in the step while one of its bodies is awake. A sensor's always does, to report its end.
void stow_contacts(WorldState& state) {
  for (std::uint32_t index = count_of(state.contacts); index-- > 0;) {
    Contact& contact = state.contacts[index];
    if (contact.sensor || state.is_awake(contact.body_a) || state.is_awake(contact.body_b)) continue;
    const std::uint32_t island =
        std::min(state.bodies[contact.body_a].sleeping_island, state.bodies[contact.body_b].sleeping_island);
    if (contact.count == 0 || island == kNone) {
      destroy_contact(state, index);
      continue;
    }
    state.sleeping[island].contacts.push_back(contact);
    contact = state.contacts.back();
    state.contacts.pop_back();
  }
}

}  // namespace

void wake(WorldState& state, std::uint32_t body) {
  state.bodies[body].rest_time = 0;
  if (state.bodies[body].sleeping_island != kNone) wake_island(state, state.bodies[body].sleeping_island);
}

void wake_cloth(WorldState& state, std::uint32_t cloth) {
  state.cloths[cloth].rest_time = 0;
  if (state.cloths[cloth].sleeping_island != kNone) wake_island(state, state.cloths[cloth].sleeping_island);
}

void wake_hair(WorldState& state, std::uint32_t hair) {
  state.hairs[hair].rest_time = 0;
  if (state.hairs[hair].sleeping_island != kNone) wake_island(state, state.hairs[hair].sleeping_island);
}

void wake_all(WorldState& state) {
  state.bodies.each([&](std::uint32_t body) { wake(state, body); });
  state.cloths.each([&](std::uint32_t cloth) { wake_cloth(state, cloth); });
  state.hairs.each([&](std::uint32_t hair) { wake_hair(state, hair); });
}

void set_awake(WorldState& state, std::uint32_t body, bool awake) {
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

void look_for_pairs(WorldState& state, std::uint32_t body) {
  for (std::uint32_t slot = state.bodies[body].first_collider; slot != kNone; slot = state.colliders[slot].next) {
    if (!std::exchange(state.colliders[slot].moved, true)) state.moved_colliders.push_back(slot);
  }
}

void wake_disturbed(WorldState& state, BroadPhase& broad_phase) {
  if (state.disturbed.empty()) return;
  broad_phase.commit();
  std::vector<std::uint32_t> found;
  for (const Aabb& place : state.disturbed) {
    found.clear();
    broad_phase.query(place, found);
    std::sort(found.begin(), found.end());
    for (const std::uint32_t collider : found) {
      const std::uint32_t body = state.colliders[collider].owner.index;
      wake(state, body);
      if (state.is_awake(body)) look_for_pairs(state, body);
    }
    if (!state.sleeping.empty()) wake_points_in(state, place);
  }
  state.disturbed.clear();
}

void put_to_sleep(WorldState& state, const Islands& islands) {
  std::vector<SleepingIsland> resting = islands.resting(state);
  if (resting.empty()) return;
  for (SleepingIsland& members : resting) {
    const std::uint32_t slot = state.sleeping.insert(std::move(members));
    for (const std::uint32_t index : state.sleeping[slot].bodies) {
      Body& body = state.bodies[index];
      body.sleeping_island = slot;
      body.velocity = body.angular_velocity = body.travel = vec3(0);
      set_awake(state, index, false);
    }
    for (const std::uint32_t index : state.sleeping[slot].cloths) {
      state.cloths[index].sleeping_island = slot;
      state.cloths[index].velocity.fill(vec3(0));
    }
    for (const std::uint32_t index : state.sleeping[slot].hairs) {
      state.hairs[index].sleeping_island = slot;
      state.hairs[index].velocity.fill(vec3(0));
    }
  }
  stow_contacts(state);
}

}  // namespace mulli
