#pragma once

#include "geometry/convex.hpp"
#include "geometry/segment.hpp"

#include <array>

namespace mulli {

/// A larger face is thinned out to this many corners.
inline constexpr int kMostCorners = 48;

/// What a solid turns to a direction: a polygon, a disc, a line or a point. It is in the frame of the pose. m
struct Feature {
  std::array<vec3, kMostCorners> corners;  ///< anticlockwise about the normal; for a disc, some points of its rim
  int count = 0;
  vec3 normal{0};    ///< of a polygon or disc, outward; else zero
  vec3 centre{0};    ///< a point in its plane; the centre of a disc
  float radius = 0;  ///< of a disc
  vec3 edge{0};      ///< the direction of its foremost straight line, if it has one

  [[nodiscard]] bool flat() const { return count > 2; }
};

Feature find_feature(const Convex& convex, const Pose& pose, const vec3& direction);

/// Puts points round a disc's rim. Where the disc tilts by more than `slack` toward `down`, the first is the lowest;
/// otherwise they stay fixed to the solid, whose x axis is `fixed`.
void sample_rim(Feature& disc, const vec3& down, const vec3& fixed, float slack);

}  // namespace mulli
