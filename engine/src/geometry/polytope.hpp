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
  /// The edges at each vertex, as in a compressed sparse row matrix: see `list_vertex_edges`.
  std::span<const std::uint32_t> vertex_edges;

  [[nodiscard]] std::span<const std::uint32_t> edges_at(std::uint32_t vertex) const {
    return vertex_edges.subspan(vertex_edges[vertex], vertex_edges[vertex + 1] - vertex_edges[vertex]);
  }

  [[nodiscard]] const vec3& corner(const Face& face, std::uint32_t i) const {
    return vertices[corners[face.first + i]];
  }
};

/// Fills a zeroed array of vertices + 1 + 2 × edges numbers: where each vertex's list starts, and then the lists.
constexpr void list_vertex_edges(std::span<const Polytope::Edge> edges, std::span<std::uint32_t> lists) {
  const std::size_t starts = lists.size() - 2 * edges.size();
  lists[0] = static_cast<std::uint32_t>(starts);
  for (const Polytope::Edge& edge : edges) {
    ++lists[edge.from];
    ++lists[edge.to];
  }
  for (std::size_t vertex = 1; vertex < starts; ++vertex) lists[vertex] += lists[vertex - 1];
  for (auto index = static_cast<std::uint32_t>(edges.size()); index-- > 0;) {
    lists[--lists[edges[index].from]] = index;
    lists[--lists[edges[index].to]] = index;
  }
}

template <std::size_t kVertices, std::size_t kEdges>
constexpr std::array<std::uint32_t, kVertices + 1 + 2 * kEdges> vertex_edges_of(
    const std::array<Polytope::Edge, kEdges>& edges) {
  std::array<std::uint32_t, kVertices + 1 + 2 * kEdges> lists{};
  list_vertex_edges(edges, lists);
  return lists;
}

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
