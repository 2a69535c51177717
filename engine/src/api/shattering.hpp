#pragma once

#include <mulli/world.hpp>

#include "state/state.hpp"

namespace mulli {

/// Shatters each body that the last step hit harder than its strength, and lists it in the events.
void shatter_overloaded(World& world, WorldState& state);

}  // namespace mulli
