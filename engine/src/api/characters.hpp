#pragma once

#include "state/state.hpp"

namespace mulli {

/// Gives each character its place and its velocity for the coming step. `state` is that of `world`.
void move_characters(World& world, WorldState& state);

}  // namespace mulli
