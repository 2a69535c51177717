#pragma once

// The solids that a drop of liquid feels as walls.

#include "matter/wetting.hpp"
#include "state/state.hpp"

namespace mulli {

/// Lists a solid that comes within a drop's range in this step. Returns whether the two may even touch.
bool wet(const WorldState& state, std::uint32_t collider_slot, std::uint32_t drop, std::vector<Wetting>& wettings);

/// Of one drop's solids, from `first` on, drops those that lie behind the plane of a nearer one. So a floor counts
/// once, however many tiles or triangles it is made of.
void keep_visible(std::vector<Wetting>& wettings, std::size_t first);

}  // namespace mulli
