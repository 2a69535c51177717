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
  /// The gap between the two solids' extents along the normal: never more than the true distance, and in overlap
  /// minus the least penetration. Set even when there are no points. m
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

/// Up to four points, those with a separation under `margin`, that span where two solids meet.
Manifold collide(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b, float margin,
                 AxisCache& cache);

/// The same test, giving only the deepest point.
Manifold collide_once(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b, float margin,
                      AxisCache& cache);

}  // namespace mulli
