#include "geometry/convex.hpp"

#include "core/float4.hpp"
#include "geometry/support.hpp"

namespace mulli {
namespace {

SurfaceDistance distance_to_ball(const vec3& offset, float radius) {
  const float length = glm::length(offset);
  return {length - radius, length > 1e-6F * radius ? offset / length : vec3(1, 0, 0)};
}

SurfaceDistance distance_to_box(const vec3& half, const vec3& point) {
  const vec3 outside = from_lanes(to_lanes(point) - clamp4(to_lanes(point), to_lanes(half)));
  if (const float length = glm::length(outside); length > 1e-12F) return {length, outside / length};
  const vec3 beyond = glm::abs(point) - half;
  const int axis = beyond.y >= beyond.x && beyond.y >= beyond.z ? 1 : beyond.x >= beyond.z ? 0 : 2;
  vec3 normal(0);
  normal[axis] = std::copysign(1.0F, point[axis]);
  return {beyond[axis], normal};
}

SurfaceDistance distance_to_cylinder(const Convex& cylinder, const vec3& point) {
  const SurfaceDistance side = distance_to_ball({point.x, 0, point.z}, cylinder.radius);
  const SurfaceDistance cap{std::abs(point.y) - cylinder.half.y, {0, std::copysign(1.0F, point.y), 0}};
  if (glm::min(side.distance, cap.distance) <= 1e-12F) return side.distance > cap.distance ? side : cap;
  const vec3 from_rim = side.distance * side.normal + cap.distance * cap.normal;
  return {glm::length(from_rim), glm::normalize(from_rim)};
}

Aabb bounds_of_points(std::span<const vec3> points, const mat3& axes) {
  Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};
  for (const vec3& point : points) box = merged(box, {axes * point, axes * point});
  return box;
}

}  // namespace

Aabb bounds(const Convex& convex, const Pose& pose) {
  vec3 extent(convex.radius);
  if (convex.type == ConvexType::Sphere) return {pose.position - extent, pose.position + extent};
  const mat3 axes = glm::mat3_cast(pose.rotation);
  if (convex.type == ConvexType::Hull || convex.type == ConvexType::Triangle) {
    const Aabb box = bounds_of_points(convex.hull != nullptr ? convex.hull->vertices : convex.triangle->vertices, axes);
    return {pose.position + box.lower, pose.position + box.upper};
  }
  if (convex.type == ConvexType::Cylinder) extent *= glm::sqrt(axes[0] * axes[0] + axes[2] * axes[2]);
  extent += glm::abs(axes[0]) * convex.half.x + glm::abs(axes[1]) * convex.half.y + glm::abs(axes[2]) * convex.half.z;
  return {pose.position - extent, pose.position + extent};
}

vec3 support(const Convex& convex, const vec3& direction) {
  const vec3 core = core_support(convex, direction);
  return rounding_of(convex) > 0 ? core + convex.radius * normalize_or(direction, vec3(0, 1, 0)) : core;
}

SurfaceDistance distance_to(const Convex& convex, const vec3& point) {
  switch (convex.type) {
    case ConvexType::Box: return distance_to_box(convex.half, point);
    case ConvexType::Cylinder: return distance_to_cylinder(convex, point);
    case ConvexType::Hull: return distance_to(*convex.hull, point);
    case ConvexType::Triangle: return distance_to(Facets(convex), point);
    default: return distance_to_ball(point - glm::clamp(point, -convex.half, convex.half), convex.radius);
  }
}

}  // namespace mulli
