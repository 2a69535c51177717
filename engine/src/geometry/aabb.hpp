#pragma once

#include "core/math.hpp"

namespace mulli {

/// kUnlimited in double precision.
inline constexpr double kEndless = std::numeric_limits<double>::infinity();

struct Aabb {
  vec3 lower{0};
  vec3 upper{0};
};

/// An inverted box, which overlaps nothing and is the identity of `merged`.
inline constexpr Aabb kEmptyAabb{vec3(kUnlimited), vec3(-kUnlimited)};

/// Boxes that only touch count as overlapping.
inline bool overlaps(const Aabb& a, const Aabb& b) {
  // One comparison, because six would each be a branch that is hard to predict.
  return max_component(glm::max(a.lower - b.upper, b.lower - a.upper)) <= 0;
}

inline bool encloses(const Aabb& outer, const Aabb& inner) {
  return outer.lower.x <= inner.lower.x && outer.lower.y <= inner.lower.y && outer.lower.z <= inner.lower.z &&
         inner.upper.x <= outer.upper.x && inner.upper.y <= outer.upper.y && inner.upper.z <= outer.upper.z;
}

inline Aabb merged(const Aabb& a, const Aabb& b) { return {glm::min(a.lower, b.lower), glm::max(a.upper, b.upper)}; }
inline Aabb grown(const Aabb& box, float margin) { return {box.lower - margin, box.upper + margin}; }

inline Aabb swept(const Aabb& box, const vec3& travel) {
  return {box.lower + glm::min(travel, 0.0F), box.upper + glm::max(travel, 0.0F)};
}

/// The half extents of the axis-aligned box around a box with half extents `half` that has been rotated.
inline vec3 rotated_extent(const vec3& half, const quat& rotation) {
  const mat3 axes = glm::mat3_cast(rotation);
  return glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y + glm::abs(axes[2]) * half.z;
}

/// Translates a box to a position in the world. It grows by 2.5 ulps of that position, to cover the rounding.
inline Aabb placed(const Aabb& box, const dvec3& origin) {
  const vec3 at(origin);
  const vec3 rounding = 3e-7F * glm::abs(at);
  return {box.lower + at - rounding, box.upper + at + rounding};
}

}  // namespace mulli
