#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/state.hpp"

namespace mulli {

/// This many sub-steps let the tips of long hair follow a quick turn of the head.
inline constexpr std::uint32_t kHairSubSteps = 8;

/// Lists what each hair may touch in a step, and wakes whichever side sleeps. If anything woke, it has to run again.
void find_hair_neighbours(WorldState& state, const BroadPhase& broad_phase, std::vector<std::uint32_t>& found);

/// Updates the hair of a redefined body: it rotates with the body, and is rebuilt if the shape has changed.
void refit_hair(WorldState& state, std::uint32_t slot, const quat& old_rotation, bool new_shape);

}  // namespace mulli
