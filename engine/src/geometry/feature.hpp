#pragma once

#include "geometry/convex.hpp"
#include "geometry/segment.hpp"

#include <array>

namespace mulli {

inline constexpr float kHalfRootTwo = 0.70710678F;
/// A face with more corners is clipped as a polygon of this many of them, evenly spaced.
inline constexpr int kMostCorners = 48;

/// A support feature: the polygon, disc, segment or point of a convex shape that is farthest along a direction. m
struct Feature {
  std::array<vec3, kMostCorners> corners;  ///< anticlockwise about the normal; for a disc, some points of its rim
  int count = 0;
  vec3 normal{0};    ///< of a polygon or disc, outward; else zero
  vec3 centre{0};    ///< a point in its plane; the centre of a disc
  float radius = 0;  ///< of a disc
  vec3 edge{0};      ///< the direction of a straight edge through the support point, if there is one

  [[nodiscard]] bool flat() const { return count > 2; }

  void set_segment(const vec3& from, const vec3& to) {
    corners[0] = from;
    corners[1] = to;
    count = from == to ? 1 : 2;
  }
};

/// The direction and the result are in the frame that the pose is given in.
Feature find_feature(const Convex& convex, const Pose& pose, const vec3& direction);

/// Puts points on a disc's rim. If the rim dips by more than `slack` (m) along `down`, the first point is the lowest.
/// Otherwise the first lies along `fixed`, the shape's x axis, so that the points of a resting disc do not wander.
void sample_rim(Feature& disc, const vec3& down, const vec3& fixed, float slack);

}  // namespace mulli
