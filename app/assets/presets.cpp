#include "assets/presets.hpp"

#include "assets/assets.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolder = "assets/scenes/";

std::string read_preset_file(const std::string& file) { return std::string(asset(std::string(kFolder) + file)); }

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const Asset& file : assets()) {
    if (file.path.starts_with(kFolder) && file.path.ends_with(".json")) names.push_back(fs::path(file.path).stem());
  }
  std::ranges::sort(names);
  return names;
}

SceneSource preset_source(const std::string& name) {
  return {.name = name, .text = read_preset_file(name + ".json"), .read_file = read_preset_file};
}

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
