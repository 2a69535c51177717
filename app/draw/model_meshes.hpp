#pragma once

#include "draw/list/meshes.hpp"

#include <mulli/model.hpp>

#include <map>
#include <tuple>

namespace mulli::app {

/// Moves a surface by an affine map. Its triangles go on facing outward, even if the map mirrors it.
ModelSurface mapped(ModelSurface surface, const glm::mat4& map);

/// The meshes and decoded textures of the models in use.
class ModelMeshes {
 public:
  const MeshHandle& mesh_of(const Model& model, const ModelSurface& surface, const glm::vec3& scale);
  /// Drops what has not been asked for since the last call.
  void drop_unused();

 private:
  struct Entry {
    Model model;  ///< keeps the address in the key from being used again
    MeshHandle mesh;
    bool used = false;
  };

  std::map<std::tuple<const ModelSurface*, float, float, float>, Entry> meshes_;
  std::map<std::shared_ptr<const std::string>, std::shared_ptr<const Texels>> textures_;
};

}  // namespace mulli::app
