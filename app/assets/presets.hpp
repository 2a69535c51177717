#pragma once

#include <mulli/scene.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace mulli::app {

/// In alphabetical order.
std::vector<std::string> preset_names();

SceneSource preset_source(const std::string& name);

/// The same for the small scenes, of one thing each, that the sandbox offers to add.
std::vector<std::string> part_names();
SceneSource part_source(const std::string& name);

/// A scene that a command line names.
struct NamedScene {
  SceneSource source;
  std::filesystem::path file;  ///< empty for a preset
};

/// The file of that name, else the preset. Throws Error when there is neither.
NamedScene find_scene(const std::string& file_or_preset);

}  // namespace mulli::app
