#pragma once

#include "state/state.hpp"

namespace mulli {

/// Wakes a body's island if it is asleep, and resets the body's sleep timer.
void wake(WorldState& state, std::uint32_t body);
void wake_cloth(WorldState& state, std::uint32_t cloth);
void wake_hair(WorldState& state, std::uint32_t hair);
void wake_all(WorldState& state);

/// Adds a body to the list of awake bodies, or removes it. The body must not be added while it is in a sleeping island.
void set_awake(WorldState& state, std::uint32_t body, bool awake);

/// Puts a body's colliders in the move buffer, so that the next pair search covers them even though they have not left
/// their fat AABBs.
void mark_moved(WorldState& state, std::uint32_t body);

}  // namespace mulli
