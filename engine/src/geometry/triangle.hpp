#pragma once

#include "geometry/convex.hpp"

#include <array>

namespace mulli {

class TriangleMesh;

/// One triangle of a mesh, prepared for the narrow phase. Edge i runs from vertex i to the next.
struct Triangle {
  std::array<vec3, 3> vertices;        ///< from the centroid, m
  vec3 centroid{0};                    ///< in the mesh's frame, m
  vec3 normal{0};                      ///< of the front
  std::array<vec3, 3> edge_normals;    ///< outward from each edge, in the triangle's plane
  float outer_radius = 0;              ///< about the centroid, m
  const TriangleMesh* mesh = nullptr;  ///< knows its neighbours

  /// In the mesh's frame.
  [[nodiscard]] Aabb bounds() const {
    return {centroid + glm::min(vertices[0], glm::min(vertices[1], vertices[2])),
            centroid + glm::max(vertices[0], glm::max(vertices[1], vertices[2]))};
  }

  /// The part points to this triangle.
  [[nodiscard]] Part part() const {
    return {{.type = ConvexType::Triangle, .outer_radius = outer_radius, .triangle = this}, {centroid}};
  }
};

}  // namespace mulli
