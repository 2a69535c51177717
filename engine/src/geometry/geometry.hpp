#pragma once

#include <mulli/shape.hpp>

#include "geometry/convex.hpp"

#include <memory>
#include <vector>

namespace mulli {

struct Part {
  Convex convex;
  Pose pose;  ///< from the centre of mass, in the body's axes
};

/// A shape made ready for simulation: convex parts (a mesh has one for each triangle) and how its mass is spread.
struct Geometry {
  Shape shape;
  std::vector<Part> parts;
  float volume = 0;                     ///< m³; 0 for a mesh
  vec3 centre{0};                       ///< of mass, from the shape's origin, m
  vec3 gyration{0};                     ///< principal moments of inertia for each kg, smallest first, m²
  quat principal_axes = kNoRotation;    ///< from the principal axes to the body's; none when the moments are equal
  float inner_radius = 0;               ///< the smallest of the parts', m
  float outer_radius = 0;               ///< about the centre of mass, m
  std::shared_ptr<const void> storage;  ///< keeps alive what the parts point to
};

/// Throws Error, with a field such as "shape.radius", for a shape that is empty, flat, negative or not finite.
std::shared_ptr<const Geometry> build_geometry(const Shape& shape);

}  // namespace mulli
