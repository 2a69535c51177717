#include "step/contacts/narrow_phase.hpp"

#include "core/prefetch.hpp"
#include "state/waking.hpp"

#include <algorithm>

namespace mulli {
namespace {

bool boxes_overlap(const WorldState& state, const Pair& pair) {
  return overlaps(state.colliders[pair.collider_a].fat, state.colliders[pair.collider_b].fat);
}

void measure_again(Contact& contact, const WorldState& state, const ContactSettings& settings) {
  const Collider& a = state.colliders[contact.collider_a];
  const Collider& b = state.colliders[contact.collider_b];
  measure(contact, {state.bodies[contact.body_a], a.part, a.lever}, {state.bodies[contact.body_b], b.part, b.lever},
          settings);
}

/// The smaller body of a pair is one of a few in its bucket, but the other may be anywhere.
void expect_larger(const WorldState& state, const Pair& pair) {
  prefetch<2 * kCacheLine>(&state.bodies[pair.body_a]);
  prefetch<sizeof(Collider)>(&state.colliders[pair.collider_a]);
}

bool is_apart(const Contact& contact) { return contact.count == 0 && !contact.sensed && !contact.touching; }

/// From `first` on. Those that have come apart join the other list.
void refresh_contacts(const WorldState& state, ContactTable::Bucket& bucket, std::size_t first) {
  const ContactSettings settings = state.contact_settings();
  for (std::size_t index = first; index < bucket.contacts.size();) {
    Contact& contact = bucket.contacts[index];
    if (index + kAhead < bucket.contacts.size()) prefetch<sizeof(Pair)>(&bucket.contacts[index + kAhead].body_a);
    contact.approach = 0;
    contact.struck = 0;
    if (!can_recycle(contact, state.bodies[contact.body_a], state.bodies[contact.body_b], settings.dt)) {
      if (index + 2 < bucket.contacts.size()) expect_larger(state, bucket.contacts[index + 2]);
      if (boxes_overlap(state, contact)) {
        measure_again(contact, state, settings);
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

/// From `first` on, last first. Those that have come near become contacts, and those whose boxes have parted go.
void refresh_apart(const WorldState& state, ContactTable::Bucket& bucket, std::size_t first,
                   std::vector<std::uint64_t>& parted) {
  const ContactSettings settings = state.contact_settings();
  std::array<std::size_t, 128> doubtful;
  for (std::size_t next = bucket.apart.size(); next > first;) {
    std::size_t count = 0;
    while (next > first && count < doubtful.size()) {
      const Pair& pair = bucket.apart[doubtful[count] = --next];
      if (next >= kAhead) prefetch(&state.bodies[bucket.apart[next - kAhead].body_a]);
      count += stays_apart(pair, state.bodies[pair.body_a], state.bodies[pair.body_b], settings.dt) ? 0 : 1;
    }
    for (std::size_t at = 0; at < count; ++at) {
      if (at + 2 < count) expect_larger(state, bucket.apart[doubtful[at + 2]]);
      Pair& pair = bucket.apart[doubtful[at]];
      if (can_recycle(pair, state.bodies[pair.body_a], state.bodies[pair.body_b], settings.dt)) continue;
      if (boxes_overlap(state, pair)) {
        Contact contact{{}, pair};
        measure_again(contact, state, settings);
        pair = contact;
        if (is_apart(contact)) continue;
        append(bucket.contacts, std::move(contact));
      } else {
        parted.push_back(pair_key(pair.collider_a, pair.collider_b));
      }
      remove_at(bucket.apart, doubtful[at]);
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
  std::uint32_t& count = state.touches.enter(key).count;
  if (touching) {
    if (++count == 1) state.events.begin.push_back(owners(state, pair));
  } else if (--count == 0) {
    state.touches.erase(key);
    state.events.end.push_back(owners(state, pair));
  }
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

void end_pair(WorldState& state, Pair& pair) {
  set_touching(state, pair, false);
  state.pairs.erase(pair_key(pair.collider_a, pair.collider_b));
}

void NarrowPhase::begin_step() {
  for (const std::uint32_t index : busy_) {
    Findings& findings = findings_[index];
    findings.measured = glm::uvec2(0);
    findings.edges.clear();
    findings.parted.clear();
    findings.news.clear();
    findings.busy = false;
  }
  busy_.clear();
}

void NarrowPhase::measure_bucket(const WorldState& state, ContactTable::Bucket& bucket, Findings& findings) {
  const std::uint32_t first = findings.measured.x;
  refresh_contacts(state, bucket, first);
  refresh_apart(state, bucket, findings.measured.y, findings.parted);
  trim(bucket.contacts);
  trim(bucket.apart);
  findings.measured = {bucket.contacts.size(), bucket.apart.size()};
  // The list may have moved since the earlier edges of this step were made.
  for (Edge& edge : findings.edges) edge.record = static_cast<ContactConstraint*>(&bucket.contacts[edge.index]);
  findings.sleepers.clear();
  const auto sleeps = [&](std::uint32_t body) { return state.bodies[body].sleeping_island != kNone; };
  for (std::uint32_t index = first; index < findings.measured.x; ++index) {
    Contact& contact = bucket.contacts[index];
    if (contact.count == 0) {
      if (contact.sensed != contact.touching) findings.news.push_back(index);
      continue;
    }
    append(findings.edges, contact_edge(contact, state.dt())).index = index;
    if (state.sleeping.empty()) continue;
    const bool pushed = state.is_awake(contact.body_a) || state.is_awake(contact.body_b);
    if (pushed && (sleeps(contact.body_a) || sleeps(contact.body_b))) findings.sleepers.push_back(index);
  }
}

void NarrowPhase::measure(WorldState& state, ThreadPool& pool, const std::function<void()>& meanwhile) {
  std::vector<ContactTable::Bucket>& buckets = state.contacts.buckets;
  if (findings_.size() < buckets.size()) findings_.resize(buckets.size());
  due_.clear();
  for (std::uint32_t index = 0; index < buckets.size(); ++index) {
    if (findings_[index].measured == glm::uvec2(buckets[index].contacts.size(), buckets[index].apart.size())) continue;
    due_.push_back(index);
    if (!std::exchange(findings_[index].busy, true)) busy_.push_back(index);
  }
  const std::uint32_t others = meanwhile ? 1 : 0;
  pool.run(count_of(due_) + others, [&](std::uint32_t task, int) {
    if (task < others) return meanwhile();
    measure_bucket(state, buckets[due_[task - others]], findings_[due_[task - others]]);
  });
  for (const std::uint32_t bucket : due_) {
    for (const std::uint32_t index : findings_[bucket].sleepers) {
      const Pair pair = buckets[bucket].contacts[index];  // a copy, since waking adds to the lists
      wake(state, pair.body_a);
      wake(state, pair.body_b);
    }
  }
}

void NarrowPhase::list_edges(EdgeRuns& runs) const {
  for (const std::uint32_t bucket : busy_) runs.emplace_back(findings_[bucket].edges);
}

std::uint32_t NarrowPhase::count() const {
  std::uint32_t count = 0;
  for (const std::uint32_t bucket : busy_) count += findings_[bucket].measured.x + findings_[bucket].measured.y;
  return count;
}

void NarrowPhase::report(WorldState& state, ThreadPool& pool) {
  const ContactSettings settings = state.contact_settings();
  pool.run(count_of(busy_), [&](std::uint32_t task, int) {
    Findings& findings = findings_[busy_[task]];
    const std::vector<Contact>& contacts = state.contacts.buckets[busy_[task]].contacts;
    for (const Edge& edge : findings.edges) {
      const Contact& contact = contacts[edge.index];
      if (touches(contact) != contact.touching || is_hit(contact, settings)) findings.news.push_back(edge.index);
    }
  });
  const auto each_news = [&](const auto& visit) {
    for (const std::uint32_t bucket : busy_) {
      for (const std::uint32_t index : findings_[bucket].news) visit(state.contacts.buckets[bucket].contacts[index]);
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
  for (const std::uint32_t bucket : busy_) {
    for (const std::uint64_t key : findings_[bucket].parted) state.pairs.expect(key);
  }
  for (const std::uint32_t bucket : busy_) {
    for (const std::uint64_t key : findings_[bucket].parted) state.pairs.erase(key);
  }
}

}  // namespace mulli
