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

/// A sheet that is rectangular, is cut to an `outline`, or is any mesh of `triangles`. At rest, point (i, j) of the
/// first two lies at origin + u·i/(resolution.x − 1) + v·j/(resolution.y − 1). Vertex k of a mesh is point (k, 0), and
/// its triangle k is cell (k, 0). A point that no triangle uses stands for one near it that is used, and has no mass.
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
  float shear = 0.3F;      ///< the shear stiffness, from 0 (a net) to 1 (paper)
  float bending = 0.1F;    ///< the bending stiffness, from 0 (silk) to 1 (leather)
  float damping = 0.5F;    ///< how much a held cloth damps a body that lands on it, from 0 (a trampoline) to 1 (a sack)
  float air_drag = 0.25F;  ///< 1 is the lift and drag of real air, 0 a vacuum
  float tear_force = kUnlimited;  ///< the tension that tears a thread between two points, N
  std::optional<Color> color;
  std::vector<glm::ivec2> torn;  ///< the torn-out cells, each given by its corner with the least i and j
  /// These hold the state, by ClothPoint index. Both are empty for a flat sheet at rest.
  std::vector<glm::vec3> points;      ///< from the origin, m
  std::vector<glm::vec3> velocities;  ///< m/s
  std::uint64_t user_data = 0;        ///< for the program's own use; a snapshot keeps it, and a file does not
  /// The corners of the shape that the sheet is cut to, from the origin and in its plane, m. After coming back to its
  /// first corner, the list may go on with more loops, which cut holes.
  std::vector<glm::vec3> outline;
  /// If these are given, the cloth is this mesh, and `u`, `v` and `outline` are not read. World::get then gives a
  /// resolution of (the number of vertices, 1). The vertices are from the origin (m), and those that coincide are sewn.
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> triangles;
  /// The air in a closed mesh, as a share of its volume at rest: 0.6 leaves it limp, and 1.02 makes it taut. At 0, and
  /// once it is torn, air passes freely.
  float gas = 0;
};

}  // namespace mulli
