#pragma once

#include "effects/fields/force_fields.hpp"
#include "state/state.hpp"

namespace mulli {

/// Begins the fields' step, and applies them to everything but effects. Bodies, particles and matter get a force for
/// the step, and cloth and hair a change of velocity. A field wakes what it accelerates; drag alone wakes nothing.
void apply_fields(WorldState& state, ForceFields& fields);

}  // namespace mulli
