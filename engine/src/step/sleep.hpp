#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/waking.hpp"

namespace mulli {

class Islands;

/// An island falls asleep after all of it has been nearly still for this long, s.
inline constexpr float kTimeToSleep = 0.5F;

/// Wakes the objects in the regions that edits have changed, which are listed in `state.disturbed`.
void wake_disturbed(WorldState& state, BroadPhase& broad_phase);

/// Puts the islands that have come to rest to sleep, and takes their contacts out of the step.
void put_to_sleep(WorldState& state, const Islands& islands);

}  // namespace mulli
