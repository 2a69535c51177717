#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/waking.hpp"

namespace mulli {

class Islands;

/// How long a whole island must be nearly still before it sleeps, s.
inline constexpr float kTimeToSleep = 0.5F;

/// Wakes what is near the places that edits have changed.
void wake_disturbed(WorldState& state, BroadPhase& broad_phase);

/// Takes the islands that have come to rest out of the step, with their contacts.
void put_to_sleep(WorldState& state, const Islands& islands);

}  // namespace mulli
