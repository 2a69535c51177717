#pragma once

#include "state/state.hpp"

namespace mulli {

/// Adds the air's drag, lift and buoyancy to each body that has `air_drag`, for the coming step.
void apply_air(WorldState& state);

/// Notes how the step has changed the velocities of those bodies. It is called after the solver.
void finish_air(WorldState& state);

}  // namespace mulli
