#pragma once

#include "collision/convex.hpp"

namespace mulli {

/// How a solid of uniform density fills space, about its centroid.
struct MassSpread {
  double volume = 0;     ///< m³
  glm::dmat3 second{0};  ///< the mean of x·xᵀ over the solid, m²
};

MassSpread mass_spread(const Convex& convex);

struct PrincipalInertia {
  vec3 gyration{0};  ///< moments for each kg, smallest first, m²
  quat axes = kNoRotation;
};

PrincipalInertia principal_inertia(const glm::dmat3& second);

}  // namespace mulli
