#pragma once

// Bounding boxes and anchor positions from the engine, and the floors that the sandbox leaves out of them.

#include <mulli/internal/bounds.hpp>

#include <vector>

namespace mulli::app {

using internal::anchor_point;
using internal::Bounds;
using internal::bounds_of;
using internal::joint_point;

/// Returns whether a body is a floor: a wide, level, static box. A floor is drawn with a grid, and the camera ignores
/// it when it frames the scene.
bool is_floor(const BodyDef& body);
std::vector<Thing> floors(const World& world);
std::vector<Thing> all_except_floors(const World& world);

}  // namespace mulli::app
