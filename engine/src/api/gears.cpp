// Adding, reading, changing and removing gears.
#include "api/checks.hpp"
#include "state/transmissions.hpp"
#include "step/simulation.hpp"

namespace mulli {

GearId World::add(const GearDef& def) {
  check(impl_->state, def);
  return impl_->state.gears.id<GearId>(attach(impl_->state, def));
}

GearDef World::get(GearId id) const { return impl_->state.gears[slot_of(impl_->state, id)].def; }

void World::set(GearId id, const GearDef& def) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  check(impl_->state, def);
  reattach(impl_->state, slot, def);
}

void World::remove(GearId id) { remove_gear(impl_->state, slot_of(impl_->state, id)); }

std::vector<float> World::loads(GearId id) const {
  const Gear& gear = impl_->state.gears[slot_of(impl_->state, id)];
  Transmission present;
  describe(impl_->state, gear.def, present);
  std::vector<float> loads;
  loads.reserve(present.joints.size());
  for (const GearedJoint& joint : present.joints)
    loads.push_back(static_cast<float>(joint.factor * gear.record.rows[0].load));
  return loads;
}

}  // namespace mulli
