#include "step/contacts/narrow_phase.hpp"

#include "core/prefetch.hpp"
#include "solver/contact_demand.hpp"
#include "state/waking.hpp"

#include <algorithm>

namespace mulli {
namespace {

bool boxes_overlap(const WorldState& state, const Pair& pair) {
  const Collider& a = state.colliders[pair.collider_a];
  const Collider& b = state.colliders[pair.collider_b];
  if (pair.triangle == kNone) return overlaps(a.fat, b.fat);
  return overlaps(step_bounds(a, state.bodies[pair.body_a], pair.triangle),
                  step_bounds(b, state.bodies[pair.body_b], pair.triangle));
}

void update_manifold(Contact& contact, const WorldState& state, const ContactSettings& settings) {
  const Collider& a = state.colliders[contact.collider_a];
  const Collider& b = state.colliders[contact.collider_b];
  const auto update = [&](const Part& part_a, const Part& part_b) {
    measure(contact, {state.bodies[contact.body_a], part_a, a.lever}, {state.bodies[contact.body_b], part_b, b.lever},
            settings);
  };
  // `part_at` copies, which the commonest pairs can do without.
  contact.triangle == kNone ? update(a.part, b.part) : update(a.part_at(contact.triangle), b.part_at(contact.triangle));
}

/// Prefetches a pair's larger body. The smaller is one of the few in its bucket, but the larger may be anywhere.
void prefetch_larger(const WorldState& state, const Pair& pair) {
  prefetch<2 * kCacheLine>(&state.bodies[pair.body_a]);
  prefetch<sizeof(Collider)>(&state.colliders[pair.collider_a]);
}

bool is_apart(const Contact& contact) { return contact.count == 0 && !contact.sensed && !contact.touching; }

/// Updates a bucket's contacts from `first` on. Those that have lost their points move to its list of pairs that are
/// apart.
void refresh_contacts(const WorldState& state, ContactTable::Bucket& bucket, std::size_t first) {
  const ContactSettings settings = state.contact_settings();
  for (std::size_t index = first; index < bucket.contacts.size();) {
    Contact& contact = bucket.contacts[index];
    if (index + kPrefetchDistance < bucket.contacts.size())
      prefetch<sizeof(Contact) - kCacheLine>(&bucket.contacts[index + kPrefetchDistance]);
    contact.approach = 0;
    contact.struck = 0;
    if (!can_recycle(contact, state.bodies[contact.body_a], state.bodies[contact.body_b], settings)) {
      contact.plain = false;
      if (index + 2 < bucket.contacts.size()) prefetch_larger(state, bucket.contacts[index + 2]);
      if (boxes_overlap(state, contact)) {
        update_manifold(contact, state, settings);
      } else {
        contact.count = 0;
        contact.sensed = false;
        contact.invalidate();
      }
    }
    if (is_apart(contact)) {
      append(bucket.apart, Pair(contact));
      remove_at(bucket.contacts, index);
    } else {
      ++index;
    }
  }
}

/// Updates a bucket's pairs that are apart, from the last down to `first`. Those that gain points become contacts, and
/// those whose boxes no longer overlap are removed. A first pass without branches picks out the pairs that need work.
void refresh_apart(const WorldState& state, ContactTable::Bucket& bucket, std::size_t first,
                   std::vector<PairKey>& removed) {
  const ContactSettings settings = state.contact_settings();
  std::array<std::size_t, 128> candidates;
  for (std::size_t next = bucket.apart.size(); next > first;) {
    std::size_t count = 0;
    while (next > first && count < candidates.size()) {
      const Pair& pair = bucket.apart[candidates[count] = --next];
      if (next >= kPrefetchDistance) prefetch(&state.bodies[bucket.apart[next - kPrefetchDistance].body_a]);
      count += stays_apart(pair, state.bodies[pair.body_a], state.bodies[pair.body_b], settings) ? 0 : 1;
    }
    for (std::size_t at = 0; at < count; ++at) {
      if (at + 2 < count) prefetch_larger(state, bucket.apart[candidates[at + 2]]);
      Pair& pair = bucket.apart[candidates[at]];
      // `stays_apart` has failed, so a pair with a wide clearance has moved too far to be recycled, and is not tested.
      if (pair.clearance < 2 * pair.recycle_distance &&
          can_recycle(pair, state.bodies[pair.body_a], state.bodies[pair.body_b], settings))
        continue;
      if (boxes_overlap(state, pair)) {
        Contact contact{{}, pair};
        update_manifold(contact, state, settings);
        pair = contact;
        if (is_apart(contact)) continue;
        append(bucket.contacts, std::move(contact));
      } else {
        removed.push_back(key_of(pair));
      }
      remove_at(bucket.apart, candidates[at]);
    }
  }
}

TouchEvent owners(const WorldState& state, const Pair& pair) {
  return {state.colliders[pair.collider_a].owner, state.colliders[pair.collider_b].owner};
}

void set_touching(WorldState& state, Pair& pair, bool touching) {
  if (pair.touching == touching) return;
  pair.touching = touching;
  const std::uint64_t key = pair_key(pair.body_a, pair.body_b);
  std::uint32_t& count = state.touches.find_or_insert(key).count;
  if (touching) {
    if (++count == 1) state.events.begin.push_back(owners(state, pair));
  } else if (--count == 0) {
    state.touches.erase(key);
    state.events.end.push_back(owners(state, pair));
  }
}

inline bool touches(const Contact& contact) {
  if (contact.count == 0) return contact.sensed;
  if (contact.impulse > 0) return true;
  const float gap = *std::min_element(contact.separation.begin(), contact.separation.end());
  return gap < (contact.touching ? contact.slop : 0);
}

void report_hit(WorldState& state, const Contact& contact) {
  const TouchEvent pair = owners(state, contact);
  const Body& a = state.bodies[contact.body_a];
  const Body& b = state.bodies[contact.body_b];
  // The lighter body may already have bounced away, so the point is taken on the heavier.
  const dvec3 point =
      a.inverse_mass < b.inverse_mass ? a.position + dvec3(contact.arm_a) : b.position + dvec3(contact.arm_b);
  state.events.hits.push_back({pair.a, pair.b, point, contact.normal, contact.approach, contact.impulse});
}

}  // namespace

void end_pair(WorldState& state, Pair& pair) {
  set_touching(state, pair, false);
  state.pairs.erase(key_of(pair));
}

void NarrowPhase::begin_step() {
  for (const std::uint32_t index : active_) {
    BucketResults& results = results_[index];
    results.updated = glm::uvec2(0);
    results.edges.clear();
    results.removed.clear();
    results.eventful.clear();
    results.active = false;
  }
  active_.clear();
}

void NarrowPhase::update_bucket(const WorldState& state, ContactTable::Bucket& bucket, BucketResults& results) {
  const std::uint32_t first = results.updated.x;
  refresh_contacts(state, bucket, first);
  refresh_apart(state, bucket, results.updated.y, results.removed);
  trim(bucket.contacts);
  trim(bucket.apart);
  results.updated = {bucket.contacts.size(), bucket.apart.size()};
  // The list may have moved since the earlier edges of this step were made.
  for (Edge& edge : results.edges) edge.record = static_cast<ContactConstraint*>(&bucket.contacts[edge.index]);
  ensure_capacity(results.edges, results.updated.x);
  results.sleepers.clear();
  const auto sleeps = [&](std::uint32_t body) { return state.bodies[body].sleeping_island != kNone; };
  for (std::uint32_t index = first; index < results.updated.x; ++index) {
    Contact& contact = bucket.contacts[index];
    if (contact.count == 0) {
      if (contact.sensed != contact.touching) results.eventful.push_back(index);
      continue;
    }
    Edge& edge = results.edges.emplace_back();
    edge.index = index;
    set_plain_edge(edge, contact);
    if (!contact.plain)
      classify_edge(edge, contact, state.bodies[contact.body_a], state.bodies[contact.body_b], state.dt());
    if (state.sleeping.empty()) continue;
    const bool pushed = state.is_awake(contact.body_a) || state.is_awake(contact.body_b);
    if (pushed && (sleeps(contact.body_a) || sleeps(contact.body_b))) results.sleepers.push_back(index);
  }
}

void NarrowPhase::measure(WorldState& state, ThreadPool& pool, const std::function<void()>& meanwhile) {
  std::vector<ContactTable::Bucket>& buckets = state.contacts.buckets;
  if (results_.size() < buckets.size()) results_.resize(buckets.size());
  due_.clear();
  for (std::uint32_t index = 0; index < buckets.size(); ++index) {
    if (results_[index].updated == glm::uvec2(buckets[index].contacts.size(), buckets[index].apart.size())) continue;
    due_.push_back(index);
    if (!std::exchange(results_[index].active, true)) active_.push_back(index);
  }
  const std::uint32_t others = meanwhile ? 1 : 0;
  pool.run(count_of(due_) + others, [&](std::uint32_t task, int) {
    if (task < others) return meanwhile();
    update_bucket(state, buckets[due_[task - others]], results_[due_[task - others]]);
  });
  for (const std::uint32_t bucket : due_) {
    for (const std::uint32_t index : results_[bucket].sleepers) {
      const Pair pair = buckets[bucket].contacts[index];  // a copy, since waking adds to the lists
      wake(state, pair.body_a);
      wake(state, pair.body_b);
    }
  }
}

void NarrowPhase::list_edges(EdgeRuns& runs) {
  for (const std::uint32_t bucket : active_) runs.emplace_back(results_[bucket].edges);
}

std::uint32_t NarrowPhase::count() const {
  std::uint32_t count = 0;
  for (const std::uint32_t bucket : active_) count += results_[bucket].updated.x + results_[bucket].updated.y;
  return count;
}

void NarrowPhase::report(WorldState& state, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  pool.run(count_of(active_), [&](std::uint32_t task, int) {
    BucketResults& results = results_[active_[task]];
    const std::vector<Contact>& contacts = state.contacts.buckets[active_[task]].contacts;
    for (const Edge& edge : results.edges) {
      const Contact& contact = contacts[edge.index];
      if (edge.index + kPrefetchDistance < contacts.size()) {
        prefetch(&(&contact)[kPrefetchDistance].impulse);
        prefetch(&(&contact)[kPrefetchDistance].touching);
      }
      if (contact.impulse > 0 && contact.touching && contact.approach == 0) continue;
      if (touches(contact) != contact.touching || is_hit(contact, settings)) results.eventful.push_back(edge.index);
    }
  });
  const auto each_eventful = [&](const auto& visit) {
    for (const std::uint32_t bucket : active_) {
      for (const std::uint32_t index : results_[bucket].eventful) visit(state.contacts.buckets[bucket].contacts[index]);
    }
  };
  each_eventful([&](const Contact& contact) { prefetch<sizeof(Contact)>(&contact); });
  each_eventful(
      [&](const Contact& contact) { state.touches.prefetch_entry(pair_key(contact.body_a, contact.body_b)); });
  // Touches begin before any ends, so that a body that slides from one part of another to the next sends no event.
  each_eventful([&](Contact& contact) {
    if (touches(contact)) set_touching(state, contact, true);
    if (is_hit(contact, settings)) report_hit(state, contact);
  });
  each_eventful([&](Contact& contact) { set_touching(state, contact, touches(contact)); });
  for (const std::uint32_t bucket : active_) {
    for (const PairKey& key : results_[bucket].removed) state.pairs.prefetch_entry(key);
  }
  for (const std::uint32_t bucket : active_) {
    for (const PairKey& key : results_[bucket].removed) state.pairs.erase(key);
  }
}

}  // namespace mulli
