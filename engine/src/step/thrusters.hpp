#pragma once

#include "state/state.hpp"

namespace mulli {

/// Adds the force of each thruster that is on to its body, for the coming step.
void fire_thrusters(WorldState& state);

}  // namespace mulli
