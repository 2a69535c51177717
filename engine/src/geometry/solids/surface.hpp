#pragma once

#include <mulli/shape.hpp>

#include "geometry/mass.hpp"
#include "geometry/mesh_tree.hpp"

#include <array>
#include <vector>

namespace mulli {

/// A triangle of a surface, or a piece of one.
struct Facet {
  std::array<dvec3, 3> corners{};  ///< anticlockwise from outside, m
  dvec3 normal{0};

  [[nodiscard]] dvec3 centroid() const { return (corners[0] + corners[1] + corners[2]) / 3.0; }
  /// Is along the normal, and as long as the area, m².
  [[nodiscard]] dvec3 area_vector() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0; }
};

/// The surface of the solid that a mesh stands for. Vertices that coincide are welded, repeated triangles are dropped
/// and the winding is mended. A mesh that is still open then stands for a shell about its triangles.
class SolidSurface {
 public:
  /// The mesh must have passed the checks of TriangleMesh.
  explicit SolidSurface(const Mesh& mesh);

  [[nodiscard]] const std::vector<Facet>& facets() const { return facets_; }
  [[nodiscard]] double size() const { return size_; }  ///< the diagonal of its bounding box, m
  /// Returns the thickness of the shell, m, or 0 if the mesh is closed.
  [[nodiscard]] double shell() const { return shell_; }
  /// Returns twice the volume over the area, which for a plate is its thickness, m.
  [[nodiscard]] double mean_thickness() const;
  /// Where closed parts of the mesh overlap, each counts.
  [[nodiscard]] MassProperties mass() const;
  /// A shell contains no point.
  [[nodiscard]] bool contains(const dvec3& point) const;

 private:
  void build_tree();

  std::vector<Facet> facets_;  ///< in the order of the tree
  MeshTree tree_;
  double size_ = 0;
  double shell_ = 0;
};

}  // namespace mulli
