#pragma once

#include "effects/fields/force_fields.hpp"
#include "state/state.hpp"

namespace mulli {

/// Begins the fields' step, and lets them act on all but effects: bodies, particles and matter get a force for the
/// step, and cloth and hair a kick. Whatever is pushed wakes; drag alone wakes nothing.
void apply_fields(WorldState& state, ForceFields& fields);

}  // namespace mulli
