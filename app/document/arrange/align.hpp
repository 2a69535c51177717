#pragma once

// These edits move things along one world axis (0 to 2). Things that are connected or in one group move as one.

#include "document/edit/action.hpp"

#include <set>

namespace mulli::app {

enum class Side : std::uint8_t { Low, Middle, High };

/// Lines the things up with a side, or the middle, of their common bounds. Throws Error if there are fewer than two.
SetFields aligned(const Scene& scene, const std::set<Thing>& things, int axis, Side side);
/// Makes the gaps between the things equal, and leaves the outer two in place. Throws Error if there are fewer than
/// three.
SetFields distributed(const Scene& scene, const std::set<Thing>& things, int axis);

}  // namespace mulli::app
