#pragma once

#include "geometry/geometry.hpp"
#include "geometry/triangle.hpp"

namespace mulli {

/// A mesh's triangles, each knowing its neighbours. Vertices at the same place count as one, and triangles with no
/// area are left out.
class MeshData {
 public:
  /// Throws Error for a bad index, a vertex that is not finite, or a mesh with no area.
  explicit MeshData(const Mesh& mesh);
  MeshData(const MeshData&) = delete;
  MeshData& operator=(const MeshData&) = delete;

  /// They point into this object.
  [[nodiscard]] std::vector<Part> parts() const;

 private:
  std::vector<Triangle> triangles_;
  std::vector<vec3> centroids_;  ///< m
  std::vector<vec3> directions_;
  std::vector<Wall> walls_;
};

}  // namespace mulli
