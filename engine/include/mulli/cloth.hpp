#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulli {

/// Holds a point of a cloth to a body, which may move, and which feels the pull.
struct ClothClip {
  glm::ivec2 point{0};
  BodyId body;
  /// From the body's centre of mass and in its own axes, m; left out, where the point is now.
  std::optional<glm::vec3> anchor;
};

/// A rectangular sheet. At rest, point (i, j) lies at origin + u·i/(resolution.x − 1) + v·j/(resolution.y − 1).
struct ClothDef {
  std::string name;
  glm::dvec3 origin{0};  ///< m
  glm::vec3 u{1, 0, 0};  ///< m
  glm::vec3 v{0, 0, 1};  ///< m
  glm::ivec2 resolution{16, 16};
  float mass = 1;                ///< in all, kg
  std::vector<glm::ivec2> pins;  ///< points (i, j) that stay where they are
  std::vector<ClothClip> clips;
  bool self_collision = true;  ///< with itself and other cloths
  float friction = 0.5F;
  float shear = 0.3F;             ///< from 0, a net, to 1, paper
  float bending = 0.1F;           ///< from 0, silk, to 1, leather
  float damping = 0.5F;           ///< of a body that lands on it while it is pinned: from 0, a trampoline, to 1, a sack
  float air_drag = 0.25F;         ///< 1 is the lift and drag of real air, 0 a vacuum
  float tear_force = kUnlimited;  ///< on one thread between two points, N
  std::optional<Color> color;
  std::vector<glm::ivec2> torn;  ///< the cells that are gone, each by its corner with the least i and j
  /// The state, by ClothPoint index; both empty for a flat sheet at rest.
  std::vector<glm::vec3> points;      ///< from the origin, m
  std::vector<glm::vec3> velocities;  ///< m/s
  std::uint64_t user_data = 0;        ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
