#pragma once

#include <mulli/body.hpp>
#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>

namespace mulli {

struct Ray {
  glm::dvec3 origin{0};           ///< m
  glm::vec3 direction{0, -1, 0};  ///< of any length but zero
  float max_distance = 10000;     ///< m
};

/// Which things a query sees.
struct QueryFilter {
  std::uint32_t groups = kAllGroups;
  bool intangible = false;  ///< also sensors, and things with `collide` off
};

struct CastHit {
  Target target;
  glm::dvec3 point{0};  ///< m
  glm::vec3 normal{0};  ///< out of the thing that was hit
  float distance = 0;   ///< travelled along the ray, m
};

}  // namespace mulli
