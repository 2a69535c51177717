#pragma once

#include <mulli/shape.hpp>

#include <glm/ext/vector_uint4_sized.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace mulli::app {

struct Vertex {
  glm::vec3 position{0};
  glm::vec3 normal{0};
  glm::vec2 uv{0};  ///< fabric: where it lies, in squares; strand: its shade, and how far along it is
  glm::u8vec4 tint{255, 255, 255, 0};  ///< multiplies the instance's colour; an alpha of 255 highlights
};

struct MeshData {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;  ///< of triangles, anticlockwise from outside
  bool lines = false;                  ///< the indices are pairs instead
};

/// The renderer keeps a mesh on the graphics card for as long as anything else holds it.
using MeshHandle = std::shared_ptr<const MeshData>;

/// The meshes that all instances share. Each spans -1 to 1, with its axis along y.
struct PrimitiveMeshes {
  PrimitiveMeshes();

  /// Each takes the radius on screen, and gives no more detail than that shows.
  [[nodiscard]] const MeshHandle& capsule(float pixels) const;  ///< a segment, given its width by Instance::inflate
  [[nodiscard]] const MeshHandle& cylinder(float pixels) const;
  [[nodiscard]] const MeshHandle& coil(float wire_pixels) const;  ///< a helix, whose wire is Instance::inflate

  MeshHandle box;
  MeshHandle wire_box;
  MeshHandle cone;

 private:
  std::vector<MeshHandle> capsules_, cylinders_, coils_;  ///< from coarse to fine
};

glm::vec3 unit_or_up(const glm::vec3& v);

/// Rings of `sides` vertices, each joined to the next. `at` takes the ring and the share of a turn around it.
MeshData tube(int rings, int sides, const std::function<Vertex(int, float)>& at);

/// With a flat normal for each triangle.
MeshHandle faceted_mesh(const Mesh& mesh);

/// Gives each vertex the mean normal of its triangles.
void smooth_normals(MeshData& mesh);

}  // namespace mulli::app
