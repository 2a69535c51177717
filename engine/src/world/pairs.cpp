#include "world/pairs.hpp"

#include "core/prefetch.hpp"
#include "world/attachments.hpp"
#include "world/sleep.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// Room around a collider's box, so that small moves need no search for pairs: a share of its size.
constexpr float kRoom = 0.2F;

constexpr std::uint32_t kGrain = 256;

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

void report_hit(WorldState& state, const Contact& contact) {
  const TouchEvent pair = owners(state, contact);
  const Body& a = state.bodies[contact.body_a];
  const Body& b = state.bodies[contact.body_b];
  // A thing that bounces has already left the place, so the point is taken on the other: the heavier.
  const dvec3 point =
      a.inverse_mass < b.inverse_mass ? a.position + dvec3(contact.arm_a) : b.position + dvec3(contact.arm_b);
  state.events.hits.push_back({pair.a, pair.b, point, contact.normal, contact.approach, contact.impulse});
}

}  // namespace

Aabb world_bounds(const Collider& collider, const Body& body) {
  return placed(bounds(collider.part.convex, Pose{vec3(0), body.rotation} * collider.part.pose), body.position);
}

void destroy_contact(WorldState& state, std::uint32_t index) {
  Contact& contact = state.contacts[index];
  set_touching(state, contact, false);
  state.pairs.remove(pair_key(contact.collider_a, contact.collider_b));
  contact = std::move(state.contacts.back());
  state.contacts.pop_back();
}

void Pairs::purge(WorldState& state) {
  if (!std::exchange(state.contacts_stale, false)) return;
  for (std::uint32_t index = count_of(state.contacts); index-- > 0;) {
    Contact& contact = state.contacts[index];
    contact.forget_pose();
    if (state.colliders[contact.collider_a].removed || state.colliders[contact.collider_b].removed ||
        !may_pair(state, contact.body_a, contact.body_b)) {
      destroy_contact(state, index);
    }
  }
  std::erase_if(state.moved_colliders, [&](std::uint32_t slot) { return state.colliders[slot].removed; });
  for (const std::uint32_t slot : state.removed_colliders) state.colliders.erase(slot);
  state.removed_colliders.clear();
}

void Pairs::refit_boxes(WorldState& state, ThreadPool& pool) {
  used_ = measured_ = 0;
  const ContactSettings settings = state.contact_settings();
  const std::uint32_t count = count_of(state.awake);
  refitted_.collect(pool, 0, count, 256, [&](std::uint32_t index, auto& changed, int) {
    if (index + kAhead < count) prefetch(&state.bodies[state.awake[index + kAhead]].first_collider);
    const Body& body = state.bodies[state.awake[index]];
    if (body.first_collider == kNone || !body.collide) return;
    for (std::uint32_t slot = body.first_collider; slot != kNone; slot = state.colliders[slot].next) {
      if (refit(state.colliders[slot], body, settings)) changed.push_back(slot);
    }
  });
}

void Pairs::move_boxes(WorldState& state, BroadPhase& broad_phase) const {
  refitted_.each([&](std::uint32_t slot) {
    broad_phase.move(slot, state.colliders[slot].fat);
    if (!std::exchange(state.colliders[slot].moved, true)) state.moved_colliders.push_back(slot);
  });
  broad_phase.commit();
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
  std::size_t needed = state.contacts.size();
  fresh_.each([&](const glm::uvec2& pair) {
    state.pairs.expect(pair_key(pair.x, pair.y));
    ++needed;
  });
  // Contacts are most of a world's memory, so their room is not doubled.
  if (needed > state.contacts.capacity()) state.contacts.reserve(needed + needed / 4);
  fresh_.each([&](const glm::uvec2& pair) { create_contact(state, pair.x, pair.y); });
  for (const std::uint32_t slot : state.moved_colliders) state.colliders[slot].moved = false;
  state.moved_colliders.clear();
}

void Pairs::measure_run(WorldState& state, std::uint32_t begin, std::uint32_t end, Chunk& chunk) {
  const ContactSettings settings = state.contact_settings();
  chunk.base = state.contacts.data();
  chunk.edges.clear();
  for (std::vector<std::uint32_t>* list : {&chunk.parted, &chunk.sleepers, &chunk.news}) list->clear();
  // Most pairs of a heap are apart, and one cache line shows it.
  for (std::uint32_t index = begin; index < end; ++index) prefetch(&state.contacts[index].body_a);
  std::array<std::uint32_t, kGrain> near;
  std::uint32_t count = 0;
  for (std::uint32_t index = begin; index < end; ++index) {
    const Contact& contact = state.contacts[index];
    near[count] = index;
    count += stays_clear(contact, state.bodies[contact.body_a], state.bodies[contact.body_b], settings.dt) ? 0 : 1;
  }
  const auto sleeps = [&](std::uint32_t body) { return state.bodies[body].sleeping_island != kNone; };
  for (std::uint32_t at = 0; at < count; ++at) {
    if (at + kAhead / 2 < count) prefetch<sizeof(Contact)>(&state.contacts[near[at + kAhead / 2]]);
    const std::uint32_t index = near[at];
    Contact& contact = state.contacts[index];
    if (!refresh(contact, state, settings)) chunk.parted.push_back(index);
    if (contact.count == 0) {
      if (contact.sensed != contact.touching) chunk.news.push_back(index);
      continue;
    }
    chunk.edges.push_back(contact_edge(contact, settings.dt));
    chunk.edges.back().index = index;
    if (state.sleeping.empty()) continue;
    const bool pushed = state.is_awake(contact.body_a) || state.is_awake(contact.body_b);
    if (pushed && (sleeps(contact.body_a) || sleeps(contact.body_b))) chunk.sleepers.push_back(index);
  }
}

void Pairs::measure(WorldState& state, ThreadPool& pool, const std::function<void()>& meanwhile) {
  const std::uint32_t first = std::exchange(measured_, count_of(state.contacts));
  const std::uint32_t first_chunk = used_;
  used_ += (measured_ - first + kGrain - 1) / kGrain;
  if (chunks_.size() < used_) chunks_.resize(used_);
  const std::uint32_t others = meanwhile ? 1 : 0;
  pool.run(used_ - first_chunk + others, [&](std::uint32_t task, int) {
    if (task < others) return meanwhile();
    const std::uint32_t begin = first + (task - others) * kGrain;
    measure_run(state, begin, std::min(begin + kGrain, measured_), chunks_[first_chunk + task - others]);
  });
  for (const Chunk& chunk : chunks().subspan(first_chunk)) {
    for (const std::uint32_t index : chunk.sleepers) {
      wake(state, state.contacts[index].body_a);
      wake(state, state.contacts[index].body_b);
    }
  }
}

void Pairs::list_edges(WorldState& state, EdgeRuns& runs) {
  for (Chunk& chunk : chunks()) {
    runs.emplace_back(chunk.edges);
    if (chunk.base == state.contacts.data()) continue;
    for (Edge& edge : chunk.edges) edge.record = static_cast<Patch*>(&state.contacts[edge.index]);
  }
}

void Pairs::report(WorldState& state, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  pool.run(used_, [&](std::uint32_t index, int) {
    Chunk& chunk = chunks_[index];
    for (const Edge& edge : chunk.edges) prefetch(&state.contacts[edge.index].impulse);
    for (const Edge& edge : chunk.edges) {
      const Contact& contact = state.contacts[edge.index];
      if (touches(contact) != contact.touching || is_hit(contact, settings)) chunk.news.push_back(edge.index);
    }
  });
  const auto each_news = [&](const auto& visit) {
    for (const Chunk& chunk : chunks()) {
      for (const std::uint32_t index : chunk.news) visit(state.contacts[index]);
    }
  };
  each_news([&](const Contact& contact) { prefetch<sizeof(Contact)>(&contact); });
  each_news([&](const Contact& contact) { state.touches.expect(pair_key(contact.body_a, contact.body_b)); });
  // Beginnings come first, so that a body that passes from one part of another to the next never leaves it.
  each_news([&](Contact& contact) {
    if (touches(contact)) set_touching(state, contact, true);
    if (is_hit(contact, settings)) report_hit(state, contact);
  });
  each_news([&](Contact& contact) { set_touching(state, contact, touches(contact)); });
  for (std::uint32_t chunk = used_; chunk-- > 0;) {
    const std::vector<std::uint32_t>& parted = chunks_[chunk].parted;
    for (const std::uint32_t index : parted)
      state.pairs.expect(pair_key(state.contacts[index].collider_a, state.contacts[index].collider_b));
    std::for_each(parted.rbegin(), parted.rend(), [&](std::uint32_t index) { destroy_contact(state, index); });
  }
}

}  // namespace mulli
