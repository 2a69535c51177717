#pragma once

#include "step/simulation.hpp"

namespace mulli {

/// Gives the inspection functions and the loader access to the inside of a World.
struct WorldAccess {
  static const Simulation& simulation(const World& world) { return *world.impl_; }
  static const WorldState& state(const World& world) { return world.impl_->state; }

  /// Makes room for this many things. The arrays grow by only an eighth, so a large scene would be copied many times.
  static void reserve(World& world, std::size_t bodies, std::size_t particles, std::size_t joints, std::size_t links) {
    WorldState& state = world.impl_->state;
    state.bodies.reserve(bodies + particles);
    state.details.reserve(bodies + particles);
    state.colliders.reserve(bodies);
    state.joints.reserve(joints);
    state.links.reserve(links);
  }

  /// Makes a world that has just been loaded count its time and its steps from an earlier clock (s), as if it had run
  /// since then. It counts at least one step, so that this moment is told apart from that start.
  static void count_time_from(World& world, double clock) {
    WorldState& state = world.impl_->state;
    state.epoch_time = std::max(state.settings.clock - clock, 0.0);
    state.settings.clock -= state.epoch_time;
    state.step_count = state.epoch_step = std::max(std::llround(state.epoch_time * state.settings.rate), 1LL);
  }
};

/// Calls `visit(contact)` for each contact between bodies or particles, awake or asleep, that has at least one point
/// and whose two sides still exist.
template <class Visit>
void each_contact(const WorldState& state, const Visit& visit) {
  const auto visit_all = [&](const std::vector<Contact>& contacts) {
    for (const Contact& contact : contacts) {
      if (contact.count > 0 && state.pair_exists(contact)) visit(contact);
    }
  };
  for (const ContactTable::Bucket& bucket : state.contacts.buckets) visit_all(bucket.contacts);
  visit_all(state.particle_contacts.records);
  state.sleeping.each([&](std::uint32_t island) { visit_all(state.sleeping[island].contacts); });
}

/// Returns the offset from a manifold's centre to the point where the resultant of its normal forces acts, m.
inline vec3 centre_of_pressure(const ContactConstraint& contact) {
  vec3 sum(0);
  for (int i = 0; i < contact.count; ++i) sum += contact.offset(i) * contact.force[i];
  return contact.load() > 0 ? sum / contact.load() : sum;
}

}  // namespace mulli
