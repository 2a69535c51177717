#pragma once

#include "document/user_files.hpp"

#include <glm/vec2.hpp>

#include <set>
#include <string>

namespace mulli::app {

/// The settings that belong to the user and not to a scene.
struct Preferences {
  glm::ivec2 window_size{1280, 720};  ///< in UI units
  bool maximized = false;
  float interface_scale = 0;  ///< pixels in a UI unit; 0 follows the desktop
  bool light_theme = false;
  float volume = 0.6F;  ///< from 0 to 1
  bool muted = false;
  std::set<std::string> solved;  ///< the challenges, each by its challenge_key()

  friend bool operator==(const Preferences&, const Preferences&) = default;
};

/// Returns the defaults if the file is missing or damaged.
Preferences load_preferences(const UserFolders& folders);
/// Throws Error.
void save_preferences(const UserFolders& folders, const Preferences& preferences);

}  // namespace mulli::app
