#pragma once

#include "state/state.hpp"

namespace mulli {

/// Wakes a body's island if it sleeps, and starts its wait for sleep again.
void wake(WorldState& state, std::uint32_t body);
void wake_cloth(WorldState& state, std::uint32_t cloth);
void wake_hair(WorldState& state, std::uint32_t hair);
void wake_all(WorldState& state);

/// Puts a body that is not asleep in the list of awake ones, or takes it out.
void set_awake(WorldState& state, std::uint32_t body, bool awake);

/// Has the next search for pairs cover a body, though it has not left its boxes.
void mark_moved(WorldState& state, std::uint32_t body);

}  // namespace mulli
