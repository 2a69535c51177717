#pragma once

#include "core/math.hpp"

#include <algorithm>

namespace mulli {

/// The barycentric coordinates of the point of a triangle (the matrix's columns) that is nearest to a point.
inline vec3 nearest_on_triangle(const mat3& corners, const vec3& point) {
  const vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  vec3 weights(0);
  for (int i = 0; i < 3; ++i)
    weights[i] = glm::dot(normal, glm::cross(corners[(i + 1) % 3] - point, corners[(i + 2) % 3] - point));
  if (min_component(weights) > 0) return weights / (weights.x + weights.y + weights.z);
  vec3 best(1, 0, 0);
  float least = kUnlimited;
  for (int i = 0; i < 3; ++i) {
    if (weights[i] > 0) continue;
    const int from = (i + 1) % 3;
    const int to = (i + 2) % 3;
    const vec3 edge = corners[to] - corners[from];
    const float along =
        std::clamp(glm::dot(point - corners[from], edge) / std::max(length_squared(edge), 1e-30F), 0.0F, 1.0F);
    const float distance = length_squared(corners[from] + along * edge - point);
    if (distance >= least) continue;
    least = distance;
    best[i] = 0;
    best[from] = 1 - along;
    best[to] = along;
  }
  return best;
}

/// The move that a contact has to make: out along the normal by `depth`, and against the slip as far as friction goes.
inline vec3 contact_move(const vec3& motion, const vec3& normal, float depth, float friction) {
  const vec3 slip = motion - normal * glm::dot(motion, normal);
  const float limit = friction * depth;
  const float size_squared = length_squared(slip);
  return normal * depth - (size_squared > limit * limit ? slip * (limit / std::sqrt(size_squared)) : slip);
}

}  // namespace mulli
