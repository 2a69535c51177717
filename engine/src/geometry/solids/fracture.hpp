#pragma once

#include "core/rng.hpp"
#include "geometry/geometry.hpp"

namespace mulli {

/// Divides a shape into the Voronoi cells of `count` points within it, which lie closer together near `blow`. That
/// point and the pieces are in the shape's axes, from its origin, m. A cell that holds nothing is left out.
std::vector<Shape> fractured(const Geometry& geometry, const dvec3& blow, int count, Rng rng);

}  // namespace mulli
