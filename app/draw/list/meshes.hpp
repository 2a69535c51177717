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
  /// For cloth, the position in chequer squares. For hair, the strand's shade and the fraction of its length. For a
  /// faceted mesh, the position, which its texture needs after DrawList::merge has moved the vertex. For a painted one,
  /// the place in its picture.
  glm::vec3 uv{0};
  glm::u8vec4 tint{255, 255, 255, 0};  ///< multiplies the instance's colour; an alpha of 255 highlights
};

/// The pixels of a texture, in rows from the top.
struct Texels {
  glm::ivec2 size{0};
  std::vector<glm::u8vec4> colors;
};

struct MeshData {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;     ///< three for each triangle, anticlockwise from outside
  bool lines = false;                     ///< if set, the indices are pairs that form lines
  std::shared_ptr<const Texels> texture;  ///< for Material::Painted
};

/// A shared, immutable mesh. The renderer keeps its GPU buffers for as long as any handle to it exists.
using MeshHandle = std::shared_ptr<const MeshData>;

/// The unit meshes that instances share. Each spans -1 to 1, with its axis along y.
struct PrimitiveMeshes {
  PrimitiveMeshes();

  /// These return the level of detail that suits a radius on screen, in pixels.
  [[nodiscard]] const MeshHandle& capsule(float pixels) const;  ///< a segment; Instance::inflate gives its radius
  [[nodiscard]] const MeshHandle& cylinder(float pixels) const;
  [[nodiscard]] const MeshHandle& coil(float wire_pixels) const;  ///< Instance::inflate gives the wire's radius

  MeshHandle box;
  MeshHandle wire_box;
  MeshHandle cone;

 private:
  std::vector<MeshHandle> capsules_, cylinders_, coils_;  ///< levels of detail, from coarse to fine
};

glm::vec3 unit_or_up(const glm::vec3& v);

/// Builds a tube of rings with `sides` vertices each. `at` returns the vertex for a ring and a fraction of a turn.
MeshData tube(int rings, int sides, const std::function<Vertex(int, float)>& at);

/// Builds a mesh with one normal for each triangle. With `curved`, those that meet at a slight angle are shaded as one
/// smooth surface.
MeshHandle faceted_mesh(const Mesh& mesh, bool curved = false);

/// Sets each vertex normal to the area-weighted mean of its triangles' normals.
void smooth_normals(MeshData& mesh);

}  // namespace mulli::app
