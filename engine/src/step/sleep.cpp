#include "step/sleep.hpp"

#include "step/contacts/narrow_phase.hpp"
#include "step/islands/islands.hpp"

#include <algorithm>

namespace mulli {
namespace {

void wake_points_in(WorldState& state, const Aabb& region) {
  state.cloths.each([&](std::uint32_t slot) {
    if (overlaps(state.cloths[slot].world_bounds(), region)) wake_cloth(state, slot);
  });
  state.hairs.each([&](std::uint32_t slot) {
    if (overlaps(state.hair_path(state.hairs[slot]), region)) wake_hair(state, slot);
  });
  for (const std::uint32_t slot : state.particles) {
    const Body& body = state.bodies[slot];
    if (overlaps(placed(grown({}, 2 * body.outer_radius), body.position), region)) wake(state, slot);
  }
}

/// Moves the contacts that have no awake body to their sleeping islands, and drops such pairs if they have no points. A
/// sensor's pairs always stay in the table, so that their end events can be reported.
void move_contacts_to_sleep(WorldState& state) {
  const auto idle = [&](const Pair& pair) {
    return !pair.sensor && !state.is_awake(pair.body_a) && !state.is_awake(pair.body_b);
  };
  for (ContactTable::Bucket& bucket : state.contacts.buckets) {
    drop_pairs(state, bucket.apart, idle);
    for (std::size_t index = bucket.contacts.size(); index-- > 0;) {
      Contact& contact = bucket.contacts[index];
      if (!idle(contact)) continue;
      const std::uint32_t island =
          std::min(state.bodies[contact.body_a].sleeping_island, state.bodies[contact.body_b].sleeping_island);
      if (contact.count == 0 || island == kNone) {
        end_pair(state, contact);
      } else {
        state.sleeping[island].contacts.push_back(std::move(contact));
      }
      remove_at(bucket.contacts, index);
    }
  }
}

}  // namespace

void wake_disturbed(WorldState& state, BroadPhase& broad_phase) {
  if (state.disturbed.empty()) return;
  broad_phase.commit();
  std::vector<std::uint32_t> found;
  for (const Aabb& region : state.disturbed) {
    found.clear();
    broad_phase.query(region, found);
    std::sort(found.begin(), found.end());
    for (const std::uint32_t collider : found) {
      const std::uint32_t body = state.colliders[collider].owner.index;
      wake(state, body);
      if (state.is_awake(body)) mark_moved(state, body);
    }
    if (!state.sleeping.empty()) wake_points_in(state, region);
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
  move_contacts_to_sleep(state);
}

}  // namespace mulli
