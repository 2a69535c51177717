#pragma once

#include <mulli/scene.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace mulli::app {

/// Returns the names of the built-in scenes, in alphabetical order.
std::vector<std::string> preset_names();

SceneSource preset_source(const std::string& name);

/// Returns the names of the built-in parts: small scenes of one object each, which the Add tool places.
std::vector<std::string> part_names();
SceneSource part_source(const std::string& name);

/// A scene that was named on the command line.
struct NamedScene {
  SceneSource source;
  std::filesystem::path file;  ///< empty for a preset
};

/// Reads the file with this name, or else the preset. Throws Error if neither exists.
NamedScene find_scene(const std::string& file_or_preset);

}  // namespace mulli::app
