#pragma once

#include "models/gltf_json.hpp"

#include <functional>
#include <map>
#include <memory>

namespace tinygltf {
class Model;
}

namespace mulli::app {

/// A place and a rotation, with no scale.
struct RigidPose {
  /// Takes the scale, the shear and any mirroring out of a matrix.
  explicit RigidPose(const glm::dmat4& matrix);
  /// Returns a matrix in the axes of this pose.
  [[nodiscard]] glm::dmat4 within(const glm::dmat4& matrix) const;

  glm::dvec3 position;  ///< m
  glm::quat rotation;
};

struct GltfNode {
  std::string name;  ///< "node N" if the file gives none
  int parent = -1;
  std::vector<int> children;
  int mesh = -1;
  glm::dmat4 local{1};
  glm::dmat4 world{1};
  GltfJson physics = GltfJson::object();  ///< its KHR_physics_rigid_bodies
  GltfJson extras = GltfJson::object();
};

/// The nodes, meshes and physics lists of a glTF or GLB file. Its functions throw Error with the cause of any fault.
class GltfFile {
 public:
  explicit GltfFile(const SceneSource& source);
  GltfFile(const GltfFile&) = delete;
  ~GltfFile();

  [[nodiscard]] const GltfNode& node(int index) const;
  /// Returns the nodes of the file's scene, each after its parent.
  [[nodiscard]] const std::vector<int>& scene_nodes() const { return scene_nodes_; }
  [[nodiscard]] bool has_physics() const;
  /// Returns an entry of a list of an extension, such as "physicsMaterials".
  [[nodiscard]] const GltfJson& listed(const char* extension, const char* list, const GltfJson& index) const;
  [[nodiscard]] const GltfJson& extras() const { return extras_; }

  /// These append the surfaces of a node's own mesh, or of any mesh, moved by a matrix.
  void add_surfaces(int index, const glm::dmat4& matrix, std::vector<ModelSurface>& surfaces);
  void add_mesh(int mesh, const glm::dmat4& matrix, std::vector<ModelSurface>& surfaces);

  /// Runs `work`, and puts the node's name before any error that it throws.
  void at_node(int index, const std::function<void()>& work) const;
  void warn(int index, const std::string& problem);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void read_nodes();
  void place_nodes();
  void list_scene();
  void warn_of_unused();
  std::shared_ptr<const std::string> texture(int image);
  const std::vector<ModelSurface>& surfaces_of(int mesh);

  std::unique_ptr<tinygltf::Model> file_;
  GltfJson extensions_;
  GltfJson extras_;
  std::vector<GltfNode> nodes_;
  std::vector<int> scene_nodes_;
  std::map<int, std::vector<ModelSurface>> meshes_;
  std::map<int, std::shared_ptr<const std::string>> textures_;
  std::size_t elements_ = 0;  ///< the vertices and triangles that have been given out
  std::vector<std::string> warnings_;
};

}  // namespace mulli::app
