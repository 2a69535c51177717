#pragma once

#include "geometry/convex.hpp"

#include <span>

namespace mulli {

/// The mass properties of a shape of unit density.
struct MassProperties {
  double volume = 0;         ///< m³
  glm::dmat3 covariance{0};  ///< the mean of x·xᵀ over the shape, with x from the centroid, m²
  dvec3 centroid{0};         ///< m
};

inline glm::dmat3 diagonal(const dvec3& d) { return {d.x, 0, 0, 0, d.y, 0, 0, 0, d.z}; }

MassProperties mass_properties(const Polytope& polytope);
/// Each part's volume is multiplied by its weight, a relative density. Where parts overlap, each counts.
MassProperties mass_properties(std::span<const Part> parts, std::span<const double> weights);

struct PrincipalInertia {
  vec3 gyration{0};  ///< the principal moments of inertia for each kg, smallest first, m²
  quat axes = kNoRotation;
};

PrincipalInertia principal_inertia(const glm::dmat3& covariance);

}  // namespace mulli
