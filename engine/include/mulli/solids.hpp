#pragma once

// Shapes that are made of flat faces from a few sizes. Each has its origin at the middle of its bounding box, and a
// round one has its axis along y.

#include <mulli/math.hpp>

#include <vector>

namespace mulli {

/// Its point is toward +y.
struct Cone {
  float radius = 0.5F;  ///< of its base, m
  float length = 1;     ///< m

  friend bool operator==(const Cone&, const Cone&) = default;
};

/// A ramp that rises toward +x.
struct Wedge {
  float length = 2;    ///< along x, m
  float width = 1;     ///< along z, m
  float angle = 0.5F;  ///< of its slope, rad

  friend bool operator==(const Wedge&, const Wedge&) = default;
};

/// Half of a hollow spheroid, with a flat foot.
struct Bowl {
  float radius = 0.5F;  ///< of its rim, outside, m
  float height = 0.3F;  ///< m
  float wall = 0.04F;   ///< its thickness, m

  friend bool operator==(const Bowl&, const Bowl&) = default;
};

/// A straight wall on a flat bottom.
struct Cup {
  float radius = 0.3F;        ///< of its rim, outside, m
  float foot_radius = 0.22F;  ///< m
  float height = 0.6F;        ///< m
  float wall = 0.03F;         ///< its thickness, m

  friend bool operator==(const Cup&, const Cup&) = default;
};

/// A cone that is open at both ends. Its spout takes the lowest quarter of its height.
struct Funnel {
  float radius = 0.7F;         ///< of its rim, inside, m
  float spout_radius = 0.12F;  ///< inside, m
  float height = 0.6F;         ///< m
  float wall = 0.03F;          ///< its thickness, m

  friend bool operator==(const Funnel&, const Funnel&) = default;
};

/// A torus.
struct Ring {
  float radius = 0.4F;      ///< of the circle through the middle of its material, m
  float thickness = 0.16F;  ///< m

  friend bool operator==(const Ring&, const Ring&) = default;
};

/// A hollow cylinder that is open at both ends.
struct Tube {
  float radius = 0.25F;  ///< outside, m
  float length = 1;      ///< m
  float wall = 0.04F;    ///< its thickness, m

  friend bool operator==(const Tube&, const Tube&) = default;
};

/// Half of an ellipse that spans x.
struct Arch {
  glm::vec3 size{2, 1.2F, 0.6F};  ///< outside, m
  float wall = 0.25F;             ///< its thickness, m

  friend bool operator==(const Arch&, const Arch&) = default;
};

/// A solid flight that rises toward +x.
struct Stairs {
  glm::vec3 size{1.8F, 1.08F, 1.2F};  ///< m
  int steps = 6;

  friend bool operator==(const Stairs&, const Stairs&) = default;
};

/// Terrain: a grid of heights above the plane y = 0, with two triangles to a cell. The grid is centred on the origin.
struct HeightField {
  glm::vec3 size{10, 1, 10};   ///< x and z are its extents, m, and y multiplies the heights
  glm::ivec2 resolution{2};    ///< its points along x and along z
  std::vector<float> heights;  ///< in rows along x, from the least z; left empty, they are all 0

  friend bool operator==(const HeightField&, const HeightField&) = default;
};

}  // namespace mulli
