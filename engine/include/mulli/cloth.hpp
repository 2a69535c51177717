#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulli {

/// Attaches a point of a cloth to a body. The body may move, and the cloth pulls on it.
struct ClothClip {
  glm::ivec2 point{0};
  BodyId body;
  /// The attachment point, from the body's centre of mass and in its axes, m. Left out, it is where the cloth point is
  /// now.
  std::optional<glm::vec3> anchor;
};

/// A rectangular sheet. At rest, point (i, j) lies at origin + u·i/(resolution.x − 1) + v·j/(resolution.y − 1).
struct ClothDef {
  std::string name;
  glm::dvec3 origin{0};  ///< m
  glm::vec3 u{1, 0, 0};  ///< m
  glm::vec3 v{0, 0, 1};  ///< m
  glm::ivec2 resolution{16, 16};
  float mass = 1;                ///< the total, kg
  std::vector<glm::ivec2> pins;  ///< points (i, j) that stay where they are
  std::vector<ClothClip> clips;
  bool self_collision = true;  ///< whether it collides with itself and with other cloths
  float friction = 0.5F;
  float shear = 0.3F;    ///< the shear stiffness, from 0 (a net) to 1 (paper)
  float bending = 0.1F;  ///< the bending stiffness, from 0 (silk) to 1 (leather)
  float damping = 0.5F;  ///< how much a pinned cloth damps a body that lands on it, from 0 (a trampoline) to 1 (a sack)
  float air_drag = 0.25F;         ///< 1 is the lift and drag of real air, 0 a vacuum
  float tear_force = kUnlimited;  ///< the tension that tears a thread between two points, N
  std::optional<Color> color;
  std::vector<glm::ivec2> torn;  ///< the torn-out cells, each given by its corner with the least i and j
  /// These hold the state, by ClothPoint index. Both are empty for a flat sheet at rest.
  std::vector<glm::vec3> points;      ///< from the origin, m
  std::vector<glm::vec3> velocities;  ///< m/s
  std::uint64_t user_data = 0;        ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
