#pragma once

#include "geometry/polytope.hpp"
#include "geometry/triangle.hpp"

namespace mulli {

/// The radius by which a solid is rounder than its core: a sphere's is a point, and a capsule's a segment. m
inline float rounding_of(const Convex& convex) { return convex.type <= ConvexType::Capsule ? convex.radius : 0; }

/// The point of a solid's core that is farthest along a direction, in its own axes.
template <class Real>
glm::vec<3, Real> core_support(const Convex& convex, const glm::vec<3, Real>& direction) {
  using Vector = glm::vec<3, Real>;
  if (convex.type == ConvexType::Hull || convex.type == ConvexType::Triangle) {
    const std::span<const vec3> points = convex.hull != nullptr ? convex.hull->vertices : convex.triangle->vertices;
    return Vector(points[farthest(points, direction)]);
  }
  Vector point(convex.half);
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::copysign(point[axis], direction[axis]);
  if (convex.type == ConvexType::Cylinder) {
    const Real across = std::sqrt(direction.x * direction.x + direction.z * direction.z);
    if (across > Real(1e-15)) {
      point.x = convex.radius * (direction.x / across);
      point.z = convex.radius * (direction.z / across);
    }
  }
  return point;
}

}  // namespace mulli
