#pragma once

#include "geometry/convex.hpp"

#include <array>
#include <cstdint>

namespace mulli {

struct ManifoldPoint {
  vec3 position{0};      ///< midway between the two surfaces, m
  float separation = 0;  ///< along the normal, negative in overlap, m
};

struct Manifold {
  vec3 normal{0, 1, 0};  ///< from a to b; set even when there are no points
  /// The gap between the two shapes' extents along the normal, m. It is never more than the true distance, and in
  /// overlap it is minus the least penetration. It is set even when there are no points.
  float distance = 0;
  int count = 0;
  std::array<ManifoldPoint, 4> points;
};

/// The axis that won a pair's last separating axis test, to be tried first in the next.
struct AxisCache {
  std::uint16_t kind = 0;
  std::uint16_t a = 0;
  std::uint16_t b = 0;
};

/// Finds the manifold of two convex shapes: up to four points that span their contact, with separations under `margin`
/// (m).
Manifold collide(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b, float margin,
                 AxisCache& cache);

/// As `collide`, but keeps only the deepest point.
Manifold collide_once(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b, float margin,
                      AxisCache& cache);

}  // namespace mulli
