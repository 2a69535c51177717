#pragma once

// Reads glTF, GLB, OBJ and STL files.

#include <mulli/scene.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// The most vertices and triangles of a model, counting a mesh each time that it is used.
inline constexpr std::size_t kMostModelElements = 5'000'000;

struct ModelFile {
  std::optional<Scene> physics;        ///< if the file describes bodies
  std::vector<ModelSurface> surfaces;  ///< otherwise, in the file's units
  std::vector<std::string> warnings;   ///< about what has been left out or approximated
};

/// Returns whether a file's extension is that of a model.
bool is_model_file(const std::filesystem::path& file);
/// Throws Error, with the file's name and the cause, for a file that is broken, too large or empty.
ModelFile read_model_file(const std::filesystem::path& file);
/// Returns the file's bodies, or else its surfaces as one fixed body, as a scene that is named after the file.
SceneSource scene_source_of(ModelFile model, const std::filesystem::path& file);

Mesh merged_mesh(std::span<const ModelSurface> surfaces);
/// Returns whether drawing the surfaces would show more than drawing their merged mesh.
bool has_looks(std::span<const ModelSurface> surfaces);

}  // namespace mulli::app
