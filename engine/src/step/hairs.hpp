#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/state.hpp"

namespace mulli {

/// Enough for the tips of long hair to follow a quick turn of the head.
inline constexpr std::uint32_t kHairSubSteps = 8;

/// Holds all that a hair may touch in a step.
Aabb swept_bounds(const Hair& hair, const WorldState& state);

/// Lists what each hair may meet in a step, and wakes it or them. If anything woke, it has to run again.
void find_hair_neighbours(WorldState& state, const BroadPhase& broad_phase, std::vector<std::uint32_t>& found);

/// After a body has been redefined: its hair turns with it, and grows again if the shape is new.
void refit_hair(WorldState& state, std::uint32_t slot, const quat& old_rotation, bool new_shape);

}  // namespace mulli
