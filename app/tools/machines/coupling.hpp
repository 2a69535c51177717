#pragma once

#include "document/document.hpp"

#include <vector>

namespace mulli::app {

/// Returns the hinges, sliders and wheel joints among some things, with each body standing for the one that it is on.
std::vector<JointId> joints_to_couple(const World& world, const std::vector<Thing>& things);

/// Returns the gear that the sizes and places of two or three joints suggest: a belt, a spur or bevel pair, a shaft, a
/// rack, a screw or a differential.
GearDef coupling_of(const World& world, std::vector<JointId> joints);

}  // namespace mulli::app
