#pragma once

#include "step/simulation.hpp"

namespace mulli {

/// How the functions that only look at a world get inside it.
struct WorldAccess {
  static const Simulation& simulation(const World& world) { return *world.impl_; }
  static const WorldState& state(const World& world) { return world.impl_->state; }
};

/// Calls `visit(contact)` for each contact that has a point, between bodies, particles or both, that still exist.
template <class Visit>
void each_contact(const WorldState& state, const Visit& visit) {
  const auto visit_all = [&](const std::vector<Contact>& contacts) {
    for (const Contact& contact : contacts) {
      if (contact.count > 0 && state.holds(contact)) visit(contact);
    }
  };
  for (const ContactTable::Bucket& bucket : state.contacts.buckets) visit_all(bucket.contacts);
  visit_all(state.particle_contacts.records);
  state.sleeping.each([&](std::uint32_t island) { visit_all(state.sleeping[island].contacts); });
}

/// From the centre of the patch to where its load acts.
inline vec3 centre_of_pressure(const ContactConstraint& patch) {
  vec3 sum(0);
  for (int i = 0; i < patch.count; ++i) sum += patch.offset(i) * patch.force[i];
  return patch.load() > 0 ? sum / patch.load() : sum;
}

}  // namespace mulli
