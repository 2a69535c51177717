#pragma once

#include "core/math.hpp"

#include <array>
#include <span>

namespace mulli {

/// The plane of a neighbour that rises steeply from a triangle, and has all of the triangle in front of it.
struct Wall {
  vec3 normal{0};         ///< toward the triangle
  float offset = 0;       ///< from the triangle's centroid, m
  bool in_front = false;  ///< whether it rises from the triangle's front or from its back
};

/// One triangle of a mesh, about its centroid, and how the mesh goes on around it. Edge i runs from vertex i.
struct Triangle {
  std::array<vec3, 3> vertices;                 ///< m
  vec3 normal{0};                               ///< of the front
  std::array<vec3, 3> sides;                    ///< outward from each edge, in the plane
  std::array<std::span<const vec3>, 3> spokes;  ///< unit vectors along the mesh's edges from each vertex
  std::array<std::span<const vec3>, 3> wings;   ///< unit vectors square to each edge, into the other triangles on it
  std::span<const Wall> walls;
};

}  // namespace mulli
