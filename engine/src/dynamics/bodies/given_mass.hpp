#pragma once

// These override the way in which a shape spreads its mass.

#include "geometry/geometry.hpp"

namespace mulli {

/// Puts the centre of mass at a point that is given from the shape's origin, m. The moments about it stay as they were.
void move_centre(Geometry& geometry, const vec3& centre);

/// Sets the principal moments for each kilogram (m², in any order), and the rotation from their axes to the body's.
void set_gyration(Geometry& geometry, const vec3& gyration, const quat& axes);

}  // namespace mulli
