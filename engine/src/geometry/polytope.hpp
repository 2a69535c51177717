#pragma once

#include "geometry/convex.hpp"

#include <array>
#include <span>

namespace mulli {

/// A convex polyhedron, as views of arrays that something else owns.
struct Polytope {
  struct Face {
    vec3 normal{0};           ///< outward
    float offset = 0;         ///< of its plane from the origin, m
    std::uint32_t first = 0;  ///< in `corners`
    std::uint32_t count = 0;
  };

  /// An edge between two vertices and two faces. It runs anticlockwise round its left face.
  struct Edge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
  };

  std::span<const vec3> vertices;  ///< m
  std::span<const Face> faces;
  std::span<const Edge> edges;
  std::span<const std::uint32_t> corners;  ///< each face's vertices, anticlockwise from outside

  [[nodiscard]] const vec3& corner(const Face& face, std::uint32_t i) const {
    return vertices[corners[face.first + i]];
  }
};

/// The index of the point that is farthest along a direction.
template <class Vector>
std::uint32_t farthest(std::span<const vec3> points, const Vector& direction) {
  std::uint32_t best = 0;
  auto reach = glm::dot(Vector(points[0]), direction);
  for (std::uint32_t i = 1; i < points.size(); ++i) {
    const auto along = glm::dot(Vector(points[i]), direction);
    best = along > reach ? i : best;
    reach = glm::max(along, reach);
  }
  return best;
}

/// A convex shape with flat faces as a Polytope, with room for the vertices and faces of one that does not store them.
struct PolytopeView : Polytope {
  /// `is_polytope(convex)` must hold.
  explicit PolytopeView(const Convex& convex) { kind_of(convex).polytope(convex, *this); }
  PolytopeView(const PolytopeView&) = delete;
  PolytopeView& operator=(const PolytopeView&) = delete;

  void set(const Polytope& polytope) { static_cast<Polytope&>(*this) = polytope; }

  std::array<vec3, 8> own_vertices;
  std::array<Face, 6> own_faces;
};

SurfaceDistance distance_to(const Polytope& polytope, const vec3& point);

}  // namespace mulli
