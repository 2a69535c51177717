// Adding, reading, changing and removing thrusters.
#include "api/checks.hpp"
#include "step/simulation.hpp"

namespace mulli {

ThrusterId World::add(const ThrusterDef& def) {
  slot_of(impl_->state, def.body);
  check(def);
  return impl_->state.thrusters.id<ThrusterId>(impl_->state.thrusters.insert(def));
}

ThrusterDef World::get(ThrusterId id) const { return impl_->state.thrusters[slot_of(impl_->state, id)]; }

void World::set(ThrusterId id, const ThrusterDef& def) {
  slot_of(impl_->state, def.body);
  check(def);
  impl_->state.thrusters[slot_of(impl_->state, id)] = def;
}

void World::remove(ThrusterId id) { impl_->state.thrusters.erase(slot_of(impl_->state, id)); }

}  // namespace mulli
