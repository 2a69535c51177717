#include "step/contacts/pair_search.hpp"

#include "core/prefetch.hpp"
#include "state/attachments.hpp"
#include "step/contacts/narrow_phase.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// Room around a collider's box, so that small moves need no search for pairs: a share of its size.
constexpr float kRoom = 0.2F;

bool may_pair(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  const Body& first = state.bodies[a];
  const Body& second = state.bodies[b];
  if (!first.collide || !second.collide || (first.sensor && second.sensor)) return false;
  const bool senses =
      (first.sensor && second.type != BodyType::Static) || (second.sensor && first.type != BodyType::Static);
  return (senses || first.dynamic() || second.dynamic()) && may_collide(state, a, b);
}

/// Returns whether the box changed.
bool refit(Collider& collider, const Body& body, const ContactSettings& settings) {
  const float size = collider.part.convex.inner_radius;
  const vec3 travel = body.velocity * settings.dt;
  const float swing = collider.lever * std::min(glm::length(body.angular_velocity) * settings.dt, 2.0F);
  const Aabb needed = swept(grown(world_bounds(collider, body), contact_margin(size, settings) + swing), travel);
  const float room = kRoom * size + settings.fall;
  const bool far_too_big = !encloses(grown(needed, 4 * room + 2 * glm::length(travel)), collider.fat);
  if (encloses(collider.fat, needed) && !far_too_big) return false;
  collider.fat = grown(needed, room);
  return true;
}

/// Bodies that were put on one spot would cost the square of their number. Where a collider is sunk in a crowd of its
/// own size, it keeps only a few neighbours by slot, with all that is not dynamic. Returns whether it is in one.
bool thin_crowd(const WorldState& state, std::uint32_t slot, std::vector<std::uint32_t>& found) {
  constexpr std::ptrdiff_t kCrowd = 24;
  if (std::ssize(found) < 4 * kCrowd) return false;
  const auto body_of = [&](std::uint32_t collider) -> const Body& {
    return state.bodies[state.colliders[collider].owner.index];
  };
  const auto centre_of = [&](std::uint32_t collider) {
    return body_of(collider).position +
           rotate(body_of(collider).rotation, state.colliders[collider].part.pose.position);
  };
  const auto radius_of = [&](std::uint32_t collider) { return state.colliders[collider].part.convex.inner_radius; };
  const auto loose = [&](std::uint32_t other) {
    return body_of(other).dynamic() && !body_of(other).sensor &&
           may_pair(state, state.colliders[slot].owner.index, state.colliders[other].owner.index);
  };
  if (!body_of(slot).dynamic() || body_of(slot).sensor) return false;
  const auto sunk = std::ranges::count_if(found, [&](std::uint32_t other) {
    return radius_of(other) > radius_of(slot) / 2 &&
           glm::distance(centre_of(slot), centre_of(other)) < radius_of(slot) + radius_of(other) && loose(other);
  });
  if (sunk < kCrowd) return false;
  std::sort(found.begin(), found.end());
  const std::ptrdiff_t own = std::lower_bound(found.begin(), found.end(), slot) - found.begin();
  const std::uint32_t lowest = found[std::max<std::ptrdiff_t>(own - kCrowd / 2, 0)];
  const std::uint32_t highest = found[std::min(own + kCrowd / 2, std::ssize(found) - 1)];
  std::erase_if(found, [&](std::uint32_t other) { return (other < lowest || other > highest) && loose(other); });
  return true;
}

void create_pair(WorldState& state, std::uint32_t collider_a, std::uint32_t collider_b) {
  const auto body_of = [&](std::uint32_t collider) { return state.colliders[collider].owner.index; };
  if (state.bodies[body_of(collider_a)].outer_radius < state.bodies[body_of(collider_b)].outer_radius)
    std::swap(collider_a, collider_b);
  Pair pair{
      .body_a = body_of(collider_a), .body_b = body_of(collider_b), .collider_a = collider_a, .collider_b = collider_b};
  pair.sensor = state.bodies[pair.body_a].sensor || state.bodies[pair.body_b].sensor;
  append(state.contacts.bucket_of(pair).apart, Pair(pair));
  state.pairs.enter(pair_key(collider_a, collider_b));
}

}  // namespace

Aabb world_bounds(const Collider& collider, const Body& body) {
  return placed(bounds(collider.part.convex, Pose{vec3(0), body.rotation} * collider.part.pose), body.position);
}

void PairSearch::purge(WorldState& state) {
  if (!std::exchange(state.contacts_stale, false)) return;
  const auto is_void = [&](Pair& pair) {
    pair.invalidate();
    return state.colliders[pair.collider_a].removed || state.colliders[pair.collider_b].removed ||
           !may_pair(state, pair.body_a, pair.body_b);
  };
  for (ContactTable::Bucket& bucket : state.contacts.buckets) {
    drop_pairs(state, bucket.contacts, is_void);
    drop_pairs(state, bucket.apart, is_void);
  }
  std::erase_if(state.moved_colliders, [&](std::uint32_t slot) { return state.colliders[slot].removed; });
  for (const std::uint32_t slot : state.removed_colliders) state.colliders.erase(slot);
  state.removed_colliders.clear();
}

void PairSearch::refit_boxes(WorldState& state, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  const std::uint32_t count = count_of(state.awake);
  if (state.colliders.slots() < count / 2) {  // most of what is awake has no collider
    return refitted_.collect(pool, 0, state.colliders.slots(), 256, [&](std::uint32_t slot, auto& changed, int) {
      Collider& collider = state.colliders[slot];
      if (!state.colliders.used(slot) || !state.is_awake(collider.owner.index)) return;
      const Body& body = state.bodies[collider.owner.index];
      if (body.collide && refit(collider, body, settings)) changed.push_back(slot);
    });
  }
  refitted_.collect(pool, 0, count, 256, [&](std::uint32_t index, auto& changed, int) {
    if (index + kAhead < count) prefetch(&state.bodies[state.awake[index + kAhead]].first_collider);
    const Body& body = state.bodies[state.awake[index]];
    if (body.first_collider == kNone || !body.collide) return;
    for (std::uint32_t slot = body.first_collider; slot != kNone; slot = state.colliders[slot].next) {
      if (refit(state.colliders[slot], body, settings)) changed.push_back(slot);
    }
  });
}

void PairSearch::move_boxes(WorldState& state, BroadPhase& broad_phase) const {
  refitted_.each([&](std::uint32_t slot) {
    broad_phase.move(slot, state.colliders[slot].fat);
    if (!std::exchange(state.colliders[slot].moved, true)) state.moved_colliders.push_back(slot);
  });
  broad_phase.commit();
}

void PairSearch::find(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool) {
  broad_phase.commit();
  found_.resize(pool.size());
  fresh_.collect(pool, 0, count_of(state.moved_colliders), 64, [&](std::uint32_t index, auto& pairs, int worker) {
    const std::uint32_t slot = state.moved_colliders[index];
    const Collider& collider = state.colliders[slot];
    if (!state.bodies[collider.owner.index].collide) return;
    std::vector<std::uint32_t>& found = found_[worker].colliders;
    found.clear();
    broad_phase.query(collider.fat, found);
    if (thin_crowd(state, slot, found)) pairs.emplace_back(slot, slot);
    // When both have moved, the later one makes the pair.
    std::erase_if(found, [&](std::uint32_t other) {
      return (other >= slot && state.colliders[other].moved) || state.pairs.contains(pair_key(slot, other)) ||
             !may_pair(state, collider.owner.index, state.colliders[other].owner.index);
    });
    std::sort(found.begin(), found.end());
    for (const std::uint32_t other : found) pairs.emplace_back(other, slot);
  });
  for (const std::uint32_t slot : state.moved_colliders) state.colliders[slot].moved = false;
  state.moved_colliders.clear();
  fresh_.each([&](const glm::uvec2& pair) { state.pairs.expect(pair_key(pair.x, pair.y)); });
  fresh_.each([&](const glm::uvec2& pair) {
    if (pair.x != pair.y) return create_pair(state, pair.x, pair.y);
    state.colliders[pair.x].moved = true;
    state.moved_colliders.push_back(pair.x);
  });
}

}  // namespace mulli
