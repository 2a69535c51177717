#include "document/preferences.hpp"

#include <mulli/internal/replace_file.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace mulli::app {
namespace {

constexpr const char* kFile = "preferences.json";

}  // namespace

Preferences load_preferences(const UserFolders& folders) {
  const Preferences usual;
  try {
    const nlohmann::json json = nlohmann::json::parse(std::ifstream(folders.state / kFile));
    return {{json.value("width", usual.window_size.x), json.value("height", usual.window_size.y)},
            json.value("maximized", usual.maximized),
            json.value("interface_scale", usual.interface_scale),
            json.value("light_theme", usual.light_theme),
            std::clamp(json.value("volume", usual.volume), 0.0F, 1.0F),
            json.value("muted", usual.muted),
            json.value("solved", usual.solved)};
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

void save_preferences(const UserFolders& folders, const Preferences& preferences) {
  const nlohmann::json json{{"width", preferences.window_size.x},
                            {"height", preferences.window_size.y},
                            {"maximized", preferences.maximized},
                            {"interface_scale", preferences.interface_scale},
                            {"light_theme", preferences.light_theme},
                            {"volume", preferences.volume},
                            {"muted", preferences.muted},
                            {"solved", preferences.solved}};
  std::error_code ignored;
  std::filesystem::create_directories(folders.state, ignored);
  internal::replace_file(folders.state / kFile,
                         json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace mulli::app
