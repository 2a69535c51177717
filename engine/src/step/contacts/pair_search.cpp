#include "step/contacts/pair_search.hpp"

#include "core/limits.hpp"
#include "core/prefetch.hpp"
#include "state/attachments.hpp"
#include "step/contacts/narrow_phase.hpp"
#include "step/sleep.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// The margin of a fat box, over the collider's inner radius. Moves within it need no search for pairs.
constexpr float kFatMargin = 0.2F;
/// A fat box also covers the travel of this many more steps, or a fast body would need a new one in every step.
constexpr float kStepsAhead = 2;

bool may_pair(const WorldState& state, const Collider& collider_a, const Collider& collider_b) {
  const std::uint32_t a = collider_a.owner.index;
  const std::uint32_t b = collider_b.owner.index;
  const Body& first = state.bodies[a];
  const Body& second = state.bodies[b];
  if (!first.collide || !second.collide || (first.sensor && second.sensor)) return false;
  const bool senses =
      (first.sensor && second.type != BodyType::Static) || (second.sensor && first.type != BodyType::Static);
  return (senses || first.dynamic() || second.dynamic()) && may_collide(state, a, b) &&
         parts_may_collide(collider_a.part, first, collider_b.part, second);
}

/// A body that does not collide needs its box only for queries, and only once it sleeps: see QueryIndex.
bool needs_box(const Body& body, const WorldState& state) {
  return body.collide || (state.settings.sleep && body.sleep_timer + state.dt() >= kTimeToSleep);
}

/// Gives a collider a new fat box if its motion in this step would leave the old one, or if that has become far too
/// large. Returns whether the box changed.
bool refit(Collider& collider, const Body& body, const ContactSettings& settings) {
  const float size = collider.part.convex.inner_radius;
  const vec3 travel = body.velocity * settings.dt;
  // However far it turns, a point moves at most the diameter of its circle.
  const float swing = collider.lever * std::min(glm::length(body.angular_velocity) * settings.dt, 2.0F);
  const Aabb needed = swept(grown(world_bounds(collider, body), contact_margin(size, settings) + swing), travel);
  const float margin = kFatMargin * size + settings.fall;
  const bool far_too_big = !encloses(grown(needed, 4 * margin + (2 + kStepsAhead) * glm::length(travel)), collider.fat);
  if (encloses(collider.fat, needed) && !far_too_big) return false;
  collider.fat = swept(grown(needed, margin), travel * kStepsAhead);
  return true;
}

/// Bodies that were placed on one spot would cost the square of their number. A collider that deeply overlaps more than
/// kMaxCrowd of its own size keeps only that many of them, by slot, and all that are not dynamic. It is searched again
/// in each step until the crowd has spread. Returns whether it is in such a crowd.
bool limit_crowd(const WorldState& state, std::uint32_t slot, std::vector<std::uint32_t>& found) {
  constexpr std::ptrdiff_t kCrowd = kMaxCrowd;
  if (std::ssize(found) <= kCrowd) return false;
  const auto body_of = [&](std::uint32_t collider) -> const Body& {
    return state.bodies[state.colliders[collider].owner.index];
  };
  const auto centre_of = [&](std::uint32_t collider) {
    return body_of(collider).position +
           rotate(body_of(collider).rotation, state.colliders[collider].part.pose.position);
  };
  const auto radius_of = [&](std::uint32_t collider) { return state.colliders[collider].part.convex.inner_radius; };
  const auto droppable = [&](std::uint32_t other) {
    return body_of(other).dynamic() && !body_of(other).sensor &&
           may_pair(state, state.colliders[slot], state.colliders[other]);
  };
  if (!body_of(slot).dynamic() || body_of(slot).sensor) return false;
  const auto overlapping = std::ranges::count_if(found, [&](std::uint32_t other) {
    return radius_of(other) > radius_of(slot) / 2 &&
           glm::distance(centre_of(slot), centre_of(other)) < radius_of(slot) + radius_of(other) && droppable(other);
  });
  if (overlapping <= kCrowd) return false;
  std::sort(found.begin(), found.end());
  const std::ptrdiff_t own = std::lower_bound(found.begin(), found.end(), slot) - found.begin();
  const std::uint32_t lowest = found[std::max<std::ptrdiff_t>(own - kCrowd / 2, 0)];
  const std::uint32_t highest = found[std::min(own + kCrowd / 2, std::ssize(found) - 1)];
  std::erase_if(found, [&](std::uint32_t other) { return (other < lowest || other > highest) && droppable(other); });
  return true;
}

void create_pair(WorldState& state, std::uint32_t collider_a, std::uint32_t collider_b, std::uint32_t triangle) {
  const auto body_of = [&](std::uint32_t collider) { return state.colliders[collider].owner.index; };
  if (state.bodies[body_of(collider_a)].outer_radius < state.bodies[body_of(collider_b)].outer_radius)
    std::swap(collider_a, collider_b);
  Pair pair{.body_a = body_of(collider_a),
            .body_b = body_of(collider_b),
            .collider_a = collider_a,
            .collider_b = collider_b,
            .triangle = triangle};
  pair.sensor = state.bodies[pair.body_a].sensor || state.bodies[pair.body_b].sensor;
  append(state.contacts.bucket_of(pair).apart, Pair(pair));
  state.pairs.insert(key_of(pair));
}

}  // namespace

void PairSearch::purge(WorldState& state) {
  if (!std::exchange(state.pairs_stale, false)) return;
  // This table is far smaller than the bodies, so the pass over the pairs reads nothing else of most of them.
  std::vector<bool> edited(state.bodies.slots());
  for (const std::uint32_t body : state.edited_bodies) edited[body] = true;
  const auto is_void = [&](const Pair& pair) {
    if (!edited[pair.body_a] && !edited[pair.body_b]) return false;
    return state.colliders[pair.collider_a].removed || state.colliders[pair.collider_b].removed ||
           !may_pair(state, state.colliders[pair.collider_a], state.colliders[pair.collider_b]);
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
  if (state.colliders.slots() < count / 2) {  // most awake bodies are particles, which have no collider
    return refitted_.collect(pool, 0, state.colliders.slots(), 256, [&](std::uint32_t slot, auto& changed, int) {
      Collider& collider = state.colliders[slot];
      if (!state.colliders.used(slot) || !state.is_awake(collider.owner.index)) return;
      const Body& body = state.bodies[collider.owner.index];
      if (needs_box(body, state) && refit(collider, body, settings)) changed.push_back(slot);
    });
  }
  refitted_.collect(pool, 0, count, 256, [&](std::uint32_t index, auto& changed, int) {
    if (index + kPrefetchDistance < count)
      prefetch(&state.bodies[state.awake[index + kPrefetchDistance]].first_collider);
    const Body& body = state.bodies[state.awake[index]];
    if (body.first_collider == kNone || !needs_box(body, state)) return;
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

// Meshes are static, so at most one of the two colliders is a mesh.
void PairSearch::list_new_pairs(const WorldState& state, std::uint32_t other, std::uint32_t slot,
                                std::vector<NewPair>& pairs) {
  const bool own_mesh = state.colliders[slot].mesh != nullptr;
  const Collider& searched = state.colliders[own_mesh ? slot : other];
  const Aabb& box = state.colliders[own_mesh ? other : slot].fat;
  each_part_in(searched, state.bodies[searched.owner.index], box, [&](std::uint32_t triangle) {
    const NewPair pair{other, slot, triangle};
    if (triangle == kNone || !state.pairs.contains(pair.key())) pairs.push_back(pair);
  });
}

void PairSearch::find(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool) {
  broad_phase.commit();
  scratch_.resize(pool.size());
  new_pairs_.collect(pool, 0, count_of(state.moved_colliders), 64, [&](std::uint32_t index, auto& pairs, int worker) {
    const std::uint32_t slot = state.moved_colliders[index];
    const Collider& collider = state.colliders[slot];
    if (!state.bodies[collider.owner.index].collide) return;
    std::vector<std::uint32_t>& found = scratch_[worker].colliders;
    found.clear();
    broad_phase.query(collider.fat, found);
    if (limit_crowd(state, slot, found)) pairs.push_back({slot, slot});
    // When both have moved, the one with the higher slot creates the pair.
    std::erase_if(found, [&](std::uint32_t other) {
      return (other >= slot && state.colliders[other].moved) || state.pairs.contains({pair_key(slot, other), kNone}) ||
             !may_pair(state, collider, state.colliders[other]);
    });
    std::sort(found.begin(), found.end());
    for (const std::uint32_t other : found) list_new_pairs(state, other, slot, pairs);
  });
  for (const std::uint32_t slot : state.moved_colliders) state.colliders[slot].moved = false;
  state.moved_colliders.clear();
  new_pairs_.each([&](const NewPair& pair) { state.pairs.prefetch_entry(pair.key()); });
  new_pairs_.each([&](const NewPair& pair) {
    if (pair.collider_a != pair.collider_b) return create_pair(state, pair.collider_a, pair.collider_b, pair.triangle);
    state.colliders[pair.collider_a].moved = true;
    state.moved_colliders.push_back(pair.collider_a);
  });
}

}  // namespace mulli
