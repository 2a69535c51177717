#pragma once

#include "core/math.hpp"

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace mulli {

struct Plane {
  dvec3 normal{0};    ///< of length 1
  double offset = 0;  ///< from the origin, m

  [[nodiscard]] double height(const dvec3& point) const { return glm::dot(normal, point) - offset; }
};

struct InnerHull {
  std::vector<dvec3> vertices;  ///< empty if the points are flat
  std::vector<Plane> planes;    ///< of its triangles, facing outward
  std::vector<std::array<dvec3, 2>> edges;

  /// Returns the least extent across any of its planes, m.
  [[nodiscard]] double width() const;
};

/// Returns the hull of the few points that matter most. This is Quickhull (Barber, Dobkin and Huhdanpaa), which stops
/// when no point is more than `tolerance` (m) above a face, or at `most_vertices`. Qhull always finishes its hull, and
/// costs too much for the thousands of trial cuts that a decomposition makes.
InnerHull inner_hull(std::span<const dvec3> points, double tolerance, std::size_t most_vertices);

}  // namespace mulli
