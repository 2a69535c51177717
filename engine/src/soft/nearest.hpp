#pragma once

#include "core/math.hpp"

#include <algorithm>

namespace mulli {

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

/// The PBD correction of a contact: `depth` along the normal, and against the slip up to the Coulomb limit.
inline vec3 contact_move(const vec3& motion, const vec3& normal, float depth, float friction) {
  const vec3 slip = motion - normal * glm::dot(motion, normal);
  const float limit = friction * depth;
  const float size_squared = length_squared(slip);
  return normal * depth - (size_squared > limit * limit ? slip * (limit / std::sqrt(size_squared)) : slip);
}

}  // namespace mulli
