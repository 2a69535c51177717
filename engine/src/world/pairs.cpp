#include "world/pairs.hpp"

#include "world/attachments.hpp"
#include "world/sleep.hpp"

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

void create_contact(WorldState& state, std::uint32_t collider_a, std::uint32_t collider_b) {
  const auto body_of = [&](std::uint32_t collider) { return state.colliders[collider].owner.index; };
  if (state.bodies[body_of(collider_a)].reach < state.bodies[body_of(collider_b)].reach)
    std::swap(collider_a, collider_b);
  Contact& contact = state.contacts.emplace_back();
  contact.collider_a = collider_a;
  contact.collider_b = collider_b;
  contact.body_a = body_of(collider_a);
  contact.body_b = body_of(collider_b);
  contact.sensor = state.bodies[contact.body_a].sensor || state.bodies[contact.body_b].sensor;
  state.pairs.add(pair_key(collider_a, collider_b));
}

/// Returns false when the pair's boxes have parted.
bool refresh(Contact& contact, const WorldState& state, const ContactSettings& settings) {
  const Body& a = state.bodies[contact.body_a];
  const Body& b = state.bodies[contact.body_b];
  contact.approach = 0;
  contact.struck = 0;
  if (still_holds(contact, a, b, settings.dt)) return true;
  const Collider& part_a = state.colliders[contact.collider_a];
  const Collider& part_b = state.colliders[contact.collider_b];
  if (!overlaps(part_a.fat, part_b.fat)) {
    contact.count = 0;
    return false;
  }
  measure(contact, {a, part_a.part, part_a.lever}, {b, part_b.part, part_b.lever}, settings);
  return true;
}

TouchEvent owners(const WorldState& state, const Contact& contact) {
  return {state.colliders[contact.collider_a].owner, state.colliders[contact.collider_b].owner};
}

void set_touching(WorldState& state, Contact& contact, bool touching) {
  if (contact.touching == touching) return;
  contact.touching = touching;
  const std::uint64_t key = pair_key(contact.body_a, contact.body_b);
  if (touching && state.touches.add(key) == 1) state.events.begin.push_back(owners(state, contact));
  if (!touching && state.touches.remove(key) == 0) state.events.end.push_back(owners(state, contact));
}

bool touches(const Contact& contact) {
  if (contact.count == 0) return contact.sensed;
  const float gap = *std::min_element(contact.separation.begin(), contact.separation.end());
  return contact.impulse > 0 || gap < (contact.touching ? contact.slop : 0);
}

}  // namespace

Aabb world_bounds(const Collider& collider, const Body& body) {
  return placed(bounds(collider.part.convex, Pose{vec3(0), body.rotation} * collider.part.pose), body.position);
}

void destroy_contact(WorldState& state, std::uint32_t index) {
  Contact& contact = state.contacts[index];
  set_touching(state, contact, false);
  state.pairs.remove(pair_key(contact.collider_a, contact.collider_b));
  contact = state.contacts.back();
  state.contacts.pop_back();
}

void Pairs::purge(WorldState& state) {
  if (!std::exchange(state.contacts_stale, false)) return;
  for (std::uint32_t index = count_of(state.contacts); index-- > 0;) {
    Contact& contact = state.contacts[index];
    contact.leeway = 0;
    if (state.colliders[contact.collider_a].removed || state.colliders[contact.collider_b].removed ||
        !may_pair(state, contact.body_a, contact.body_b)) {
      destroy_contact(state, index);
    }
  }
  std::erase_if(state.moved_colliders, [&](std::uint32_t slot) { return state.colliders[slot].removed; });
  for (const std::uint32_t slot : state.removed_colliders) state.colliders.erase(slot);
  state.removed_colliders.clear();
}

void Pairs::update_boxes(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  indices_.collect(pool, 0, count_of(state.awake), 256, [&](std::uint32_t index, auto& changed, int) {
    const Body& body = state.bodies[state.awake[index]];
    if (!body.collide) return;
    for (std::uint32_t slot = body.first_collider; slot != kNone; slot = state.colliders[slot].next) {
      if (refit(state.colliders[slot], body, settings)) changed.push_back(slot);
    }
  });
  indices_.each([&](std::uint32_t slot) {
    broad_phase.move(slot, state.colliders[slot].fat);
    if (!std::exchange(state.colliders[slot].moved, true)) state.moved_colliders.push_back(slot);
  });
}

void Pairs::find(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool) {
  broad_phase.commit();
  found_.resize(pool.size());
  fresh_.collect(pool, 0, count_of(state.moved_colliders), 64, [&](std::uint32_t index, auto& pairs, int worker) {
    const std::uint32_t slot = state.moved_colliders[index];
    const Collider& collider = state.colliders[slot];
    if (!state.bodies[collider.owner.index].collide) return;
    std::vector<std::uint32_t>& found = found_[worker].colliders;
    found.clear();
    broad_phase.query(collider.fat, found);
    // When both have moved, the later one makes the pair.
    std::erase_if(found, [&](std::uint32_t other) {
      return (other >= slot && state.colliders[other].moved) || state.pairs.contains(pair_key(slot, other)) ||
             !may_pair(state, collider.owner.index, state.colliders[other].owner.index);
    });
    std::sort(found.begin(), found.end());
    for (const std::uint32_t other : found) pairs.emplace_back(other, slot);
  });
  fresh_.each([&](const glm::uvec2& pair) { create_contact(state, pair.x, pair.y); });
  for (const std::uint32_t slot : state.moved_colliders) state.colliders[slot].moved = false;
  state.moved_colliders.clear();
}

void Pairs::measure_from(std::uint32_t first, WorldState& state, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  if (first == 0) parted_.clear();
  edges_.resize(state.contacts.size());
  changes_.collect(pool, first, count_of(state.contacts), 128, [&](std::uint32_t index, auto& changes, int) {
    Contact& contact = state.contacts[index];
    if (!refresh(contact, state, settings)) changes.push_back({index, true});
    edges_[index] = contact_edge(contact, settings.dt);
    if (contact.count == 0 || state.sleeping.empty()) return;
    const auto sleeps = [&](std::uint32_t body) { return state.bodies[body].sleeping_island != kNone; };
    const bool pushed = state.is_awake(contact.body_a) || state.is_awake(contact.body_b);
    if (pushed && (sleeps(contact.body_a) || sleeps(contact.body_b))) changes.push_back({index, false});
  });
  changes_.each([&](const Change& change) {
    if (change.parted) return parted_.push_back(change.contact);
    wake(state, edges_[change.contact].a);
    wake(state, edges_[change.contact].b);
  });
}

void Pairs::bind_edges(WorldState& state) {
  if (edges_.empty() || edges_[0].record == static_cast<Patch*>(state.contacts.data())) return;
  for (std::size_t index = 0; index < edges_.size(); ++index)
    edges_[index].record = static_cast<Patch*>(&state.contacts[index]);
}

void Pairs::report(WorldState& state, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  indices_.collect(pool, 0, count_of(edges_), 512, [&](std::uint32_t index, auto& news, int) {
    const Contact& contact = state.contacts[index];
    if (touches(contact) != contact.touching || is_hit(contact, settings)) news.push_back(index);
  });
  // Beginnings come first, so that a body that passes from one part of another to the next never leaves it.
  indices_.each([&](std::uint32_t index) {
    Contact& contact = state.contacts[index];
    if (touches(contact)) set_touching(state, contact, true);
    if (!is_hit(contact, settings)) return;
    const TouchEvent pair = owners(state, contact);
    const Body& a = state.bodies[contact.body_a];
    const Body& b = state.bodies[contact.body_b];
    // A thing that bounces has already left the place, so the point is taken on the other: the heavier.
    const dvec3 point =
        a.inverse_mass < b.inverse_mass ? a.position + dvec3(contact.arm_a) : b.position + dvec3(contact.arm_b);
    state.events.hits.push_back({pair.a, pair.b, point, contact.normal, contact.approach, contact.impulse});
  });
  indices_.each(
      [&](std::uint32_t index) { set_touching(state, state.contacts[index], touches(state.contacts[index])); });
  std::for_each(parted_.rbegin(), parted_.rend(), [&](std::uint32_t index) { destroy_contact(state, index); });
}

}  // namespace mulli
