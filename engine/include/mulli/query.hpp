#pragma once

#include <mulli/body.hpp>
#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <vector>

namespace mulli {

struct Ray {
  glm::dvec3 origin{0};           ///< m
  glm::vec3 direction{0, -1, 0};  ///< of any length but zero
  float max_distance = 10000;     ///< m
};

/// Selects what a query can find.
struct QueryFilter {
  std::uint32_t groups = kAllGroups;
  bool intangible = false;     ///< whether it also finds sensors, and what has `collide` off
  std::vector<BodyId> ignore;  ///< bodies that it passes through; a stale handle has no effect
};

struct CastHit {
  Target target;
  glm::dvec3 point{0};  ///< m
  glm::vec3 normal{0};  ///< out of the surface that was hit
  float distance = 0;   ///< travelled along the ray, m
};

}  // namespace mulli
