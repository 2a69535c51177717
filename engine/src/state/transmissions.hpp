#pragma once

// Gears and routed cables within a world: their bodies, their geometry, and what they are attached to.

#include "state/state.hpp"

namespace mulli {

/// Each sets a transmission's bodies and its joints or path, from a definition and the present shapes and frames.
void describe(const WorldState& state, const GearDef& def, Transmission& transmission);
void describe(const WorldState& state, const Link& link, Transmission& transmission);

/// Returns the present poses of a transmission's bodies, with no `turn`.
std::vector<BodyPose> poses_of(const WorldState& state, const Transmission& transmission);

/// Any link as it lies now.
struct LinkPath {
  LinkPath(const WorldState& state, const Link& link);

  Transmission transmission;
  std::vector<BodyPose> poses;
  Measurement measured;
};

std::uint32_t attach(WorldState& state, const GearDef& def);
void reattach(WorldState& state, std::uint32_t slot, const GearDef& def);
void remove_gear(WorldState& state, std::uint32_t slot);

/// Lists the link in a slot with the bodies of its guides, and gives it a CableRoute if it is routed.
void attach_route(WorldState& state, std::uint32_t link);
void detach_route(WorldState& state, std::uint32_t link);

/// Each wakes all the bodies that a gear or a link acts on.
void wake_gear(WorldState& state, std::uint32_t slot);
void wake_link(WorldState& state, std::uint32_t slot);

}  // namespace mulli
