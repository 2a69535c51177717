#pragma once

#include "core/math.hpp"

namespace mulli {

/// The wind near one position at one time: a mean, and three waves of gusts that travel at half its speed. Without
/// gusts a flag would not flutter.
struct Wind {
  vec3 mean{0};    ///< m/s
  vec3 side{0};    ///< perpendicular to the mean and as strong, m/s
  vec3 lift{0};    ///< perpendicular to both, m/s
  mat3 waves{0};   ///< each column is a wave vector, turns/m
  vec3 phases{0};  ///< the waves' phases at that position, turns

  static Wind at(const vec3& mean, const dvec3& position, double time) {
    const float speed = glm::length(mean);
    if (speed < 1e-6F) return {};
    const vec3 along = mean / speed;
    const vec3 across = normalize_or(glm::cross(along, vec3(0, 1, 0)), vec3(1, 0, 0));
    const vec3 up = glm::cross(across, along);
    Wind wind{mean, across * speed, up * speed,
              mat3(0.07F * along + 0.03F * across, 0.43F * along + 0.19F * up, 0.17F * along + 0.11F * across)};
    wind.phases = glm::fract((position - dvec3(mean) * (0.5 * time)) * glm::dmat3(wind.waves));
    return wind;
  }
};

}  // namespace mulli
