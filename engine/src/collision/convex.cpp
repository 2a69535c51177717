#include "collision/convex.hpp"

namespace mulli {
namespace {

vec3 with_signs(const vec3& size, const vec3& signs) {
  return {std::copysign(size.x, signs.x), std::copysign(size.y, signs.y), std::copysign(size.z, signs.z)};
}

SurfaceDistance distance_to_ball(const vec3& offset, float radius) {
  const float length = glm::length(offset);
  return {length - radius, length > 1e-6F * radius ? offset / length : vec3(1, 0, 0)};
}

SurfaceDistance distance_to_box(const vec3& half, const vec3& point) {
  const vec3 beyond = glm::abs(point) - half;
  const vec3 outside = glm::max(beyond, 0.0F);
  if (const float length = glm::length(outside); length > 1e-12F) return {length, with_signs(outside / length, point)};
  const int axis = beyond.y >= beyond.x && beyond.y >= beyond.z ? 1 : beyond.x >= beyond.z ? 0 : 2;
  vec3 normal(0);
  normal[axis] = std::copysign(1.0F, point[axis]);
  return {beyond[axis], normal};
}

}  // namespace

Aabb bounds(const Convex& convex, const Pose& pose) {
  vec3 extent(convex.radius);
  if (convex.type != ConvexType::Sphere) {
    const mat3 axes = glm::mat3_cast(pose.rotation);
    extent += glm::abs(axes[0]) * convex.half.x + glm::abs(axes[1]) * convex.half.y + glm::abs(axes[2]) * convex.half.z;
  }
  return {pose.position - extent, pose.position + extent};
}

vec3 support(const Convex& convex, const vec3& direction) {
  return with_signs(convex.half, direction) + convex.radius * normalize_or(direction, vec3(0, 1, 0));
}

SurfaceDistance distance_to(const Convex& convex, const vec3& point) {
  if (convex.type == ConvexType::Box) return distance_to_box(convex.half, point);
  return distance_to_ball(point - glm::clamp(point, -convex.half, convex.half), convex.radius);
}

}  // namespace mulli
