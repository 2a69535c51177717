#include "draw/model_meshes.hpp"

#include "draw/list/textures.hpp"

#include <glm/matrix.hpp>

namespace mulli::app {
namespace {

/// A surface with no normals gets those of a mesh shape, whose vertices are the triangles' corners in their order.
MeshData drawable(const ModelSurface& surface, bool painted) {
  MeshData data = surface.normals.empty() ? *faceted_mesh(surface.mesh, true) : MeshData{};
  for (std::size_t i = 0; i < surface.normals.size(); ++i)
    data.vertices.push_back({surface.mesh.vertices[i], surface.normals[i], surface.mesh.vertices[i]});
  for (std::size_t corner = 0; corner < 3 * surface.mesh.triangles.size(); ++corner) {
    const std::uint32_t source = surface.mesh.triangles[corner / 3][static_cast<int>(corner % 3)];
    if (!surface.normals.empty()) data.indices.push_back(source);
    Vertex& vertex = data.vertices[data.indices[corner]];
    if (painted) vertex.uv = {surface.uv[source], 0};
    if (!surface.colors.empty()) vertex.tint = {glm::round(255.0F * surface.colors[source]), 0};
  }
  return data;
}

}  // namespace

// Normals go by the matrix of cofactors, which needs no inverse, and so suits a map that flattens.
ModelSurface mapped(ModelSurface surface, const glm::mat4& map) {
  const glm::mat3 linear(map);
  const float side = glm::determinant(linear) < 0 ? -1 : 1;
  const glm::mat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                            glm::cross(linear[0], linear[1]));
  const float size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
  for (glm::vec3& vertex : surface.mesh.vertices) vertex = map * glm::vec4(vertex, 1);
  for (glm::vec3& normal : surface.normals) normal = unit_or_up(cofactors * normal * (size > 0 ? side / size : 0));
  for (glm::uvec3& triangle : surface.mesh.triangles) {
    if (side < 0) std::swap(triangle.y, triangle.z);
  }
  return surface;
}

const MeshHandle& ModelMeshes::mesh_of(const Model& model, const ModelSurface& surface, const glm::vec3& scale) {
  Entry& entry = meshes_[{&surface, scale.x, scale.y, scale.z}];
  entry.used = true;
  if (entry.mesh) return entry.mesh;
  std::shared_ptr<const Texels> texels;
  if (surface.texture && !surface.uv.empty()) {
    const auto [known, is_new] = textures_.try_emplace(surface.texture);
    if (is_new) known->second = texels_of(*surface.texture);
    texels = known->second;
  }
  MeshData data = drawable(mapped(surface, glm::mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z)), texels != nullptr);
  data.texture = texels;
  entry.model = model;
  return entry.mesh = std::make_shared<const MeshData>(std::move(data));
}

void ModelMeshes::drop_unused() {
  std::erase_if(meshes_, [](const auto& entry) { return !entry.second.used; });
  for (auto& [key, entry] : meshes_) entry.used = false;
  std::erase_if(textures_, [](const auto& entry) { return entry.second.use_count() <= 1; });
}

}  // namespace mulli::app
