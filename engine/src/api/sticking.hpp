#pragma once

#include "state/state.hpp"

namespace mulli {

/// Attaches each body and particle that pressed on a sticky body in the last step. `state` is that of `world`.
void stick_touching(World& world, WorldState& state);

}  // namespace mulli
