#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulli {

/// Strands that grow from a patch of a body's surface. Each keeps its length and springs back to its rest shape.
/// Point j of strand i has the index i × resolution + j, and point 0 is the root.
struct HairDef {
  std::string name;
  BodyId body;  ///< the body that it grows on, and is removed with
  int strands = 500;
  int resolution = 12;       ///< points on each strand, from 3 to 32
  float length = 0.3F;       ///< m
  glm::vec3 crown{0, 1, 0};  ///< from the centre of mass toward the middle of the patch, in the body's axes
  float spread = 1.2F;       ///< from the crown to the edge of the patch, rad; π covers the body
  glm::vec3 comb{0};         ///< the way it is brushed, in the body's axes; at a length of 1 it lies nearly flat
  float curls = 0;           ///< turns along a strand at rest
  float stiffness = 0.2F;    ///< about the fraction of its length that a strand holds up on Earth, from 0 to 3
  float mass = 0.1F;         ///< the total, kg
  float friction = 0.3F;
  float air_drag = 1;  ///< 1 is that of a lock of real hair, 0 a vacuum
  std::optional<Color> color;
  /// These hold the state, in world axes. Both are empty for hair that is in its rest shape and moves with its body.
  std::vector<glm::vec3> points;      ///< each from its strand's root, m
  std::vector<glm::vec3> velocities;  ///< m/s; those of the roots are not read
  std::uint64_t user_data = 0;        ///< for the program's own use; a snapshot keeps it, and a file does not
  /// The share of each strand's length that has not been cut off, from 0.02 to 1, or empty if none is cut. World::set
  /// shortens the strands of `points` to fit. The mass shrinks with them.
  std::vector<float> remaining;
};

}  // namespace mulli
