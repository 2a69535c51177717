#pragma once

#include "geometry/aabb.hpp"

namespace mulli {

/// A moving box, prepared for the slab test against many static boxes.
struct BoxSweep {
  Aabb box;      ///< at the start, grown by more than the rounding of the test
  vec3 inverse;  ///< of the travel, kept finite

  BoxSweep(const Aabb& start, const vec3& travel) {
    const vec3 rounding = 1e-6F * (glm::max(glm::abs(start.lower), glm::abs(start.upper)) + glm::abs(travel)) + 1e-18F;
    box = {start.lower - rounding, start.upper + rounding};
    for (int axis = 0; axis < 3; ++axis) inverse[axis] = std::abs(travel[axis]) > 1e-20F ? 1 / travel[axis] : 1e20F;
  }

  /// The fractions of the travel at which it enters and leaves a box. On a miss, the first is the greater.
  [[nodiscard]] vec2 span_in(const Aabb& other) const {
    const vec3 first = (other.lower - box.upper) * inverse;
    const vec3 second = (other.upper - box.lower) * inverse;
    return {glm::max(max_component(glm::min(first, second)), 0.0F),
            glm::min(min_component(glm::max(first, second)), 1.0F)};
  }

  [[nodiscard]] bool meets(const Aabb& other) const {
    const vec2 span = span_in(other);
    return span.x <= span.y;
  }
};

}  // namespace mulli
