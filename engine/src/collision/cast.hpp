#pragma once

#include "geometry/convex.hpp"

#include <optional>

namespace mulli {

struct ConvexHit {
  float fraction = 0;  ///< of the travel, from 0 to 1
  vec3 point{0};       ///< on the shape that was hit, m
  vec3 normal{0};      ///< out of that shape
};

/// Finds where a point that moves by `travel` enters a shape. A point that starts inside hits nothing.
std::optional<ConvexHit> cast_ray(const vec3& origin, const vec3& travel, const Convex& target, const Pose& pose);

/// Returns the least shift that parts a shape from another that it only touches, and does not move into along `travel`.
/// A body at rest has sunk in a little, so touching includes such an overlap. In any other case the shift is zero. m
vec3 shift_out_of_touch(const Convex& moving, const Pose& start, const vec3& travel, const Convex& target,
                        const Pose& pose);

/// Finds where a shape that moves by `travel` first touches another. Shapes that start in overlap hit at fraction 0.
std::optional<ConvexHit> cast_convex(const Convex& moving, const Pose& start, const vec3& travel, const Convex& target,
                                     const Pose& pose);

}  // namespace mulli
