#pragma once

#include "core/math.hpp"

namespace mulli {

/// The points centre + t·axis with |t| ≤ half.
struct Segment {
  vec3 centre{0};  ///< m
  vec3 axis{0};    ///< of unit length
  float half = 0;  ///< m

  [[nodiscard]] vec3 at(float t) const { return centre + t * axis; }
  [[nodiscard]] float nearest(const vec3& point) const {
    return glm::clamp(glm::dot(point - centre, axis), -half, half);
  }
};

/// Where on each of two segments they are nearest.
inline vec2 nearest_between(const Segment& a, const Segment& b) {
  // Cross products keep their precision when the two are nearly parallel, where 1 − cos² does not.
  const vec3 across = glm::cross(a.axis, b.axis);
  const float sine_squared = length_squared(across);
  const float crossing =
      sine_squared > 1e-14F ? glm::dot(glm::cross(b.centre - a.centre, b.axis), across) / sine_squared : 0;
  const float on_b = b.nearest(a.at(glm::clamp(crossing, -a.half, a.half)));
  return {a.nearest(b.at(on_b)), on_b};
}

}  // namespace mulli
