#pragma once

#include "models/reading/gltf_file.hpp"

namespace mulli::app {

/// A collider or a trigger, in the axes of its body.
struct GltfCollider {
  int node = 0;
  std::optional<Mesh> mesh;  ///< if it is one; `part` then gives only its surface and its groups
  CompoundPart part;
  Combine friction_combine = Combine::Default;
  Combine restitution_combine = Combine::Default;
};

class GltfColliderReader {
 public:
  explicit GltfColliderReader(GltfFile& file) : file_(file) {}

  /// `kind` is "collider" or "trigger". Returns nothing if the node has none, or it has a scale of 0, or is unknown.
  std::optional<GltfCollider> read(int node, const char* kind, const RigidPose& body);

 private:
  Mesh mesh_of(const GltfJson& geometry, const glm::dmat4& matrix);
  void read_material(const GltfJson& material, GltfCollider& collider);
  void read_filter(const GltfJson& filter, GltfCollider& collider);
  std::uint32_t bits_of(const GltfJson& systems, int node);

  GltfFile& file_;
  std::vector<std::string> systems_{""};  ///< by bit; the first is for colliders that are in none
};

}  // namespace mulli::app
