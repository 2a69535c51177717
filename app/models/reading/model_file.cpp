#include "models/reading/model_file.hpp"

#include "document/user_files.hpp"
#include "models/reading/gltf_bodies.hpp"
#include "models/reading/obj_and_stl.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& file) { return fold_case(file.extension().string()); }

ModelFile read_gltf(const SceneSource& source) {
  GltfFile file(source);
  ModelFile model;
  if (file.has_physics()) {
    model.physics = scene_from(file);
  } else {
    for (const int node : file.scene_nodes()) file.add_surfaces(node, file.node(node).world, model.surfaces);
  }
  model.warnings = file.warnings();
  return model;
}

}  // namespace

bool is_model_file(const fs::path& file) {
  return std::ranges::count(std::array{".gltf", ".glb", ".obj", ".stl"}, extension_of(file)) > 0;
}

ModelFile read_model_file(const fs::path& file) {
  const SceneSource source = read_scene_file(file);
  const std::string extension = extension_of(file);
  try {
    ModelFile model = extension == ".obj"   ? read_obj(source)
                      : extension == ".stl" ? read_stl(source)
                                            : read_gltf(source);
    if (model.physics) return model;
    if (model.surfaces.empty()) throw Error("it holds no triangles");
    const Model checked(model.surfaces);  // throws for numbers that are not finite
    return model;
  } catch (const Error& error) {
    throw Error(source.name + ": " + error.what());
  }
}

SceneSource scene_source_of(ModelFile model, const fs::path& file) {
  Scene scene = model.physics ? *std::move(model.physics) : Scene();
  scene.info.name = file.stem().string();
  if (model.surfaces.empty()) return {file.string(), write_scene(scene)};
  try {
    scene.world.add(BodyDef{.name = file.stem().string(),
                            .type = BodyType::Static,
                            .shape = merged_mesh(model.surfaces),
                            .model = has_looks(model.surfaces) ? Model(model.surfaces) : Model()});
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  }
  return {file.string(), write_scene(scene)};
}

Mesh merged_mesh(std::span<const ModelSurface> surfaces) {
  Mesh mesh;
  for (const ModelSurface& surface : surfaces) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), surface.mesh.vertices.begin(), surface.mesh.vertices.end());
    for (const glm::uvec3& triangle : surface.mesh.triangles) mesh.triangles.push_back(triangle + first);
  }
  return mesh;
}

bool has_looks(std::span<const ModelSurface> surfaces) {
  return std::ranges::any_of(surfaces, [](const ModelSurface& surface) {
    return surface.color || surface.texture || !surface.normals.empty() || !surface.colors.empty();
  });
}

}  // namespace mulli::app
