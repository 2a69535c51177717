#pragma once

#include "geometry/mesh_tree.hpp"
#include "geometry/triangle.hpp"

#include <array>
#include <span>
#include <vector>

namespace mulli {

/// The plane of a neighbour that meets a triangle at a crease of over 30°, and has all of the triangle on one side.
struct CreasePlane {
  vec3 normal{0};         ///< toward the triangle
  float offset = 0;       ///< from the triangle's centroid, m
  bool in_front = false;  ///< whether the neighbour lies on the triangle's front or on its back
};

/// Lists of different lengths in one array, as in a compressed sparse row matrix.
template <class T>
struct PackedLists {
  std::vector<std::uint32_t> starts{0};
  std::vector<T> items;

  [[nodiscard]] std::span<const T> operator[](std::size_t list) const {
    return std::span(items).subspan(starts[list], starts[list + 1] - starts[list]);
  }
  /// The items that have been added since the last list was closed.
  [[nodiscard]] std::span<const T> open() const { return std::span(items).subspan(starts.back()); }
  void close() { starts.push_back(static_cast<std::uint32_t>(items.size())); }
};

/// A mesh prepared for collision: its triangles in the order of their tree, and their adjacency. Vertices at the same
/// position are welded, and triangles with no area are left out.
class TriangleMesh {
 public:
  /// Throws Error for a bad index, a vertex that is not finite, or a mesh with no area.
  explicit TriangleMesh(const Mesh& mesh);
  TriangleMesh(const TriangleMesh&) = delete;
  TriangleMesh& operator=(const TriangleMesh&) = delete;

  [[nodiscard]] std::span<const Triangle> triangles() const { return triangles_; }
  [[nodiscard]] const MeshTree& tree() const { return tree_; }

  /// The greatest component along a unit vector of any unit vector that runs along an edge of the mesh from one of a
  /// triangle's corners.
  [[nodiscard]] float steepest_from_corner(const Triangle& triangle, std::uint32_t corner, const vec3& direction) const;
  /// The same for the unit vectors that lead straight from one of a triangle's edges into the other triangles on that
  /// edge. It is −1 at a boundary.
  [[nodiscard]] float steepest_from_edge(const Triangle& triangle, std::uint32_t edge, const vec3& direction) const;
  [[nodiscard]] std::span<const CreasePlane> creases(const Triangle& triangle) const {
    return creases_[number_of(triangle)];
  }

 private:
  using Corners = std::array<std::uint32_t, 3>;
  /// For each vertex, the triangles that use it, in ascending order.
  using Fans = PackedLists<std::uint32_t>;

  [[nodiscard]] std::size_t number_of(const Triangle& triangle) const {
    return static_cast<std::size_t>(&triangle - triangles_.data());
  }
  /// Twice the area, along the normal; m².
  [[nodiscard]] dvec3 area_vector(const Corners& corners) const;
  [[nodiscard]] int side_of_plane(std::uint32_t triangle, const dvec3& point, const dvec3& normal) const;
  [[nodiscard]] std::vector<Corners> weld_triangles(const Mesh& mesh) const;
  void build_tree(const std::vector<Corners>& unsorted);
  [[nodiscard]] Triangle make_triangle(const Corners& corners) const;
  [[nodiscard]] Fans find_fans() const;
  void add_adjacent_vertices(const Fans& fans, std::uint32_t vertex);
  void add_opposite_vertices(const Fans& fans, std::uint32_t triangle, int edge);
  void add_creases(const Fans& fans, std::uint32_t triangle);

  std::vector<vec3> vertices_;  ///< as given; of those at one position, only the first is used; m
  std::vector<Corners> corners_;
  std::vector<Triangle> triangles_;
  MeshTree tree_;
  PackedLists<std::uint32_t> adjacent_;  ///< by vertex: the other ends of its edges
  PackedLists<std::uint32_t> opposite_;  ///< by 3 × triangle + edge: the far corners of the other triangles on it
  PackedLists<CreasePlane> creases_;     ///< by triangle
};

}  // namespace mulli
