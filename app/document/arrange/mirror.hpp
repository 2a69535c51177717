#pragma once

#include "document/edit/action.hpp"

#include <set>

namespace mulli::app {

/// Returns the edit that reflects things in the plane through their middle that is normal to a world axis (0 to 2). The
/// result moves as the mirror image of the original would. No connection to another thing is strained.
SetFields mirrored(const World& world, const std::set<Thing>& things, int axis);

}  // namespace mulli::app
