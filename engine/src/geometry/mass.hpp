#pragma once

#include "geometry/geometry.hpp"

namespace mulli {

/// How a solid of uniform density fills space.
struct MassSpread {
  double volume = 0;     ///< m³
  glm::dmat3 second{0};  ///< the mean of x·xᵀ over the solid, with x from the centroid, m²
  dvec3 centroid{0};     ///< m
};

MassSpread mass_spread(const Convex& convex);
MassSpread mass_spread(const Polytope& polytope);
/// Where parts overlap, each counts.
MassSpread mass_spread(const std::vector<Part>& parts);

struct PrincipalInertia {
  vec3 gyration{0};  ///< moments for each kg, smallest first, m²
  quat axes = kNoRotation;
};

PrincipalInertia principal_inertia(const glm::dmat3& second);

}  // namespace mulli
