#pragma once

#include <mulli/math.hpp>

#include <optional>
#include <string>
#include <vector>

namespace mulli {

/// A rectangular sheet. At rest, point (i, j) lies at origin + u·i/(resolution.x − 1) + v·j/(resolution.y − 1).
struct ClothDef {
  std::string name;
  glm::dvec3 origin{0};  ///< m
  glm::vec3 u{1, 0, 0};  ///< m
  glm::vec3 v{0, 0, 1};  ///< m
  glm::ivec2 resolution{16, 16};
  float mass = 1;                ///< in all, kg
  std::vector<glm::ivec2> pins;  ///< points (i, j) that stay where they are
  bool self_collision = true;    ///< with itself and other cloths
  float friction = 0.5F;
  std::optional<Color> color;
  /// The state, by ClothPoint index; both empty for a flat sheet at rest.
  std::vector<glm::vec3> points;      ///< from the origin, m
  std::vector<glm::vec3> velocities;  ///< m/s
};

}  // namespace mulli
