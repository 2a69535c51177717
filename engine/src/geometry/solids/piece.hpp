#pragma once

#include "geometry/solids/quick_hull.hpp"
#include "geometry/solids/surface.hpp"

#include <vector>

namespace mulli {

/// The part of a solid within a convex cell. Its hull is that of the surface within the cell, and of the cell's corners
/// that are inside the solid, so a cut needs no cap.
struct Piece {
  std::vector<Facet> facets;   ///< one that is buried in another part of the solid has no normal
  std::vector<Plane> walls;    ///< of its cell, facing outward
  std::vector<dvec3> corners;  ///< of its cell, if they are inside the solid, m
  InnerHull hull;
  double error = 0;  ///< m
};

/// Measures how well hulls fit the surface of one solid.
struct HullFit {
  explicit HullFit(const SolidSurface& surface);

  /// Returns the points that a piece's hull wraps, m.
  [[nodiscard]] std::vector<dvec3> points_of(const Piece& piece) const;
  /// Returns the hull that is kept for some points.
  [[nodiscard]] InnerHull hull_of(std::span<const dvec3> points) const;
  /// Returns the empty space that a hull fills in front of a point of the surface, m.
  [[nodiscard]] double gap_at(const InnerHull& hull, const dvec3& point, const dvec3& normal) const;
  /// Returns about the greatest gap on a facet, on either side of a shell, m.
  [[nodiscard]] double error_of(const InnerHull& hull, const Facet& facet) const;
  [[nodiscard]] double error_of(const InnerHull& hull, const std::vector<Facet>& facets) const;

  double half_shell;  ///< m
  double slack;       ///< a little more than the rounding of the vertices, m
  double tolerance;   ///< the error that is good enough, m
};

/// Returns about `most` of the facets, chosen by area, or all of them if there are no more.
std::vector<Facet> thinned(std::vector<Facet> facets, std::size_t most);

}  // namespace mulli
