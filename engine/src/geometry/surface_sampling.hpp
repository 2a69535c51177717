#pragma once

#include "core/rng.hpp"
#include "geometry/convex.hpp"

#include <array>

namespace mulli {

struct SurfacePoint {
  vec3 point{0};  ///< m
  vec3 normal{0, 1, 0};
};

/// A piece of a convex shape's surface on which a uniformly random point has a closed form.
struct SurfacePiece {
  double area = 0;  ///< m²
  /// Gives a random point of the piece, in the shape's local frame.
  SurfacePoint (*sample)(const Convex&, const SurfacePiece&, Rng&) = nullptr;
  std::array<vec3, 3> corners{};  ///< of a piece that is a triangle, m
  vec3 normal{0};                 ///< likewise
};

/// A random unit vector perpendicular to y.
inline vec3 draw_heading(Rng& rng) {
  const vec2 unit(cos_sin(2 * kPi * rng.unit()));
  return {unit.x, 0, unit.y};
}

/// A uniformly random unit vector: by Archimedes' theorem, its height is uniform.
inline vec3 draw_direction(Rng& rng) {
  const float y = rng.signed_unit();
  return draw_heading(rng) * std::sqrt(1 - y * y) + vec3(0, y, 0);
}

}  // namespace mulli
