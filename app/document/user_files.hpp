#pragma once

// The sandbox's per-user files.

#include "platform/text.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

struct UserFolders {
  /// Takes the folders from the system. A folder is created only when something is written to it.
  UserFolders();
  explicit UserFolders(const std::filesystem::path& root)
      : presets(root / "presets"), parts(root / "parts"), state(root), thumbnails(root) {}

  std::filesystem::path presets;
  std::filesystem::path parts;
  std::filesystem::path state;
  std::filesystem::path thumbnails;
};

/// Returns the scene files in a folder, sorted by name.
std::vector<std::filesystem::path> scene_files_in(const std::filesystem::path& folder);

/// Returns the file if it exists, or else a file whose name differs only in letter case.
std::optional<std::filesystem::path> file_named_like(const std::filesystem::path& file);
/// Returns a safe file name for a scene: "Spring web" gives "spring-web.json".
std::string file_name_for(const std::string& scene_name);

/// Returns the recently used files that still exist, newest first.
std::vector<std::filesystem::path> recent_files(const UserFolders& folders);
void add_recent_file(const UserFolders& folders, const std::filesystem::path& file);

}  // namespace mulli::app
