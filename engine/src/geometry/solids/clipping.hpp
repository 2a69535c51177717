#pragma once

// Cuts up the convex pieces of a shape. Points are from the shape's origin.

#include "geometry/geometry.hpp"
#include "geometry/solids/quick_hull.hpp"

#include <optional>

namespace mulli {

/// Returns the hulls of a geometry's parts. A curved part gets `sides` flat faces round its axis.
std::vector<InnerHull> hulls_of(const Geometry& geometry, int sides);

/// Returns the part of a hull that is below a plane. It has no vertices if that is empty or a sliver.
InnerHull clipped(const InnerHull& hull, const Plane& plane);

/// Returns a Hull for one hull, a Compound for several, and nothing for none.
std::optional<Shape> shape_of(const std::vector<InnerHull>& hulls);

}  // namespace mulli
