#pragma once

#include "effects/obstacles.hpp"
#include "state/state.hpp"

namespace mulli {

/// Appends the triangles of cloth and skins, the links and the particles that have passed through a box in the last
/// step. The box and the results are relative to `origin`.
void list_soft_obstacles(const WorldState& state, const Aabb& region, const dvec3& origin,
                         std::vector<SoftObstacle>& found);

}  // namespace mulli
