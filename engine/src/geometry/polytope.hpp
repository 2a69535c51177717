#pragma once

#include "geometry/convex.hpp"

#include <array>
#include <span>

namespace mulli {

/// A convex solid with flat faces. It owns nothing.
struct Polytope {
  struct Face {
    vec3 normal{0};           ///< outward
    float offset = 0;         ///< of its plane from the origin, m
    std::uint32_t first = 0;  ///< in `corners`
    std::uint32_t count = 0;
  };

  /// Runs anticlockwise round its left face.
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

inline bool is_polytope(const Convex& convex) {
  return convex.type == ConvexType::Box || convex.type == ConvexType::Hull || convex.type == ConvexType::Triangle;
}

/// A box, hull or triangle as a polytope. A triangle is a prism of no height: its three sides are faces with two
/// corners, which keeps every arc of its Gauss map under half a turn.
class Facets : public Polytope {
 public:
  explicit Facets(const Convex& convex);
  Facets(const Facets&) = delete;
  Facets& operator=(const Facets&) = delete;

 private:
  std::array<vec3, 8> own_vertices_;
  std::array<Face, 6> own_faces_;
};

SurfaceDistance distance_to(const Polytope& polytope, const vec3& point);

}  // namespace mulli
