#include "assets/presets.hpp"

#include "assets/assets.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPresets = "assets/scenes/";
constexpr const char* kParts = "assets/parts/";

std::vector<std::string> names_in(const char* folder) {
  std::vector<std::string> names;
  for (const Asset& file : assets()) {
    if (file.path.starts_with(folder) && file.path.ends_with(".json"))
      names.push_back(fs::path(file.path).stem().string());
  }
  std::ranges::sort(names);
  return names;
}

SceneSource source_in(const char* folder, const std::string& name) {
  const auto read = [folder](const std::string& file) { return std::string(asset(folder + file)); };
  return {.name = name, .text = read(name + ".json"), .read_file = read};
}

}  // namespace

std::vector<std::string> preset_names() { return names_in(kPresets); }
SceneSource preset_source(const std::string& name) { return source_in(kPresets, name); }

std::vector<std::string> part_names() { return names_in(kParts); }
SceneSource part_source(const std::string& name) { return source_in(kParts, name); }

NamedScene find_scene(const std::string& file_or_preset) {
  std::error_code ignored;
  const fs::file_status status = fs::status(file_or_preset, ignored);
  const bool is_file = fs::exists(status) && !fs::is_directory(status);
  if (!is_file && std::ranges::binary_search(preset_names(), file_or_preset)) return {preset_source(file_or_preset)};
  if (status.type() == fs::file_type::not_found) {
    throw Error(file_or_preset + ": there is no such file or preset; `mulli list` names the presets");
  }
  return {read_scene_file(file_or_preset), file_or_preset};
}

}  // namespace mulli::app
