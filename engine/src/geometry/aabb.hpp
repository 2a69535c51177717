#pragma once

#include "core/math.hpp"

namespace mulli {

/// kUnlimited in double precision.
inline constexpr double kEndless = std::numeric_limits<double>::infinity();

struct Aabb {
  vec3 lower{0};
  vec3 upper{0};
};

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

/// Moves a box to a place in the world, growing it by more than the rounding to single precision.
inline Aabb placed(const Aabb& box, const dvec3& origin) {
  const vec3 at(origin);
  const vec3 rounding = 3e-7F * glm::abs(at);
  return {box.lower + at - rounding, box.upper + at + rounding};
}

}  // namespace mulli
