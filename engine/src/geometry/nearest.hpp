#pragma once

#include "core/vector_array.hpp"

#include <algorithm>
#include <tuple>

namespace mulli {

inline mat3 corners_of(const VectorArray& array, const glm::uvec3& vertices) {
  return {array[vertices.x], array[vertices.y], array[vertices.z]};
}

/// The barycentric coordinates of the point of a triangle (the matrix's columns) that is nearest to a point.
inline vec3 nearest_on_triangle(const mat3& corners, const vec3& point) {
  const vec3 first = corners[1] - corners[0];
  const vec3 second = corners[2] - corners[0];
  const vec3 offset = point - corners[0];
  // At s·first + t·second, the squared distance is a·s² + 2b·s·t + c·t² − 2d·s − 2e·t plus a constant.
  const float a = glm::dot(first, first);
  const float b = glm::dot(first, second);
  const float c = glm::dot(second, second);
  const float d = glm::dot(first, offset);
  const float e = glm::dot(second, offset);
  const vec2 inside(c * d - b * e, a * e - b * d);
  const float determinant = a * c - b * b;
  if (inside.x > 0 && inside.y > 0 && inside.x + inside.y < determinant) {
    return vec3(determinant - inside.x - inside.y, inside) / determinant;
  }
  // Along each of the three edges, the squared distance is x²·curve − 2x·slope plus a constant.
  const vec3 curve = glm::max(vec3(a, c, a - 2 * b + c), 1e-30F);
  const vec3 slope(d, e, e - d + a - b);
  const vec3 x = glm::clamp(slope / curve, 0.0F, 1.0F);
  const vec3 least = x * (x * curve - 2.0F * slope) + vec3(0, 0, a - 2 * d);
  if (least.z < std::min(least.x, least.y)) return {0, 1 - x.z, x.z};
  return least.x < least.y ? vec3(1 - x.x, x.x, 0) : vec3(1 - x.y, 0, x.y);
}

/// The same for the point that is nearest to the y axis from −half to half, unless that passes through the triangle. It
/// is on an edge, or is nearest to one of those two ends.
inline vec3 nearest_to_axis(const mat3& corners, float half) {
  vec3 best(0);
  float least = kUnlimited;
  const auto offer = [&](const vec3& weights) {
    const vec3 point = corners * weights;
    const float distance_squared = length_squared(point - vec3(0, glm::clamp(point.y, -half, half), 0));
    if (distance_squared < least) std::tie(best, least) = std::tie(weights, distance_squared);
  };
  for (int edge = 0; edge < 3; ++edge) {
    const vec2 from(corners[edge].x, corners[edge].z);
    const vec2 span = vec2(corners[(edge + 1) % 3].x, corners[(edge + 1) % 3].z) - from;
    const float share = glm::clamp(-glm::dot(from, span) / std::max(glm::dot(span, span), 1e-30F), 0.0F, 1.0F);
    offer(glm::mix(mat3(1)[edge], mat3(1)[(edge + 1) % 3], share));
  }
  const vec3 heights(corners[0].y, corners[1].y, corners[2].y);
  if (max_component(heights) > half) offer(nearest_on_triangle(corners, {0, half, 0}));
  if (min_component(heights) < -half) offer(nearest_on_triangle(corners, {0, -half, 0}));
  return best;
}

/// The PBD correction of a contact: `depth` along the normal, and against the slip up to the Coulomb limit.
inline vec3 contact_move(const vec3& motion, const vec3& normal, float depth, float friction) {
  const vec3 slip = motion - normal * glm::dot(motion, normal);
  const float limit = friction * depth;
  const float size_squared = length_squared(slip);
  return normal * depth - (size_squared > limit * limit ? slip * (limit / std::sqrt(size_squared)) : slip);
}

}  // namespace mulli
