#pragma once

// What the sandbox keeps in the user's folders, where the XDG base directory specification says.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

struct UserFolders {
  /// From the environment. None is made until it is needed.
  UserFolders();
  explicit UserFolders(const std::filesystem::path& root) : presets(root / "presets"), state(root), thumbnails(root) {}

  std::filesystem::path presets;
  std::filesystem::path state;
  std::filesystem::path thumbnails;
};

/// The scene files in a folder, by name.
std::vector<std::filesystem::path> scene_files_in(const std::filesystem::path& folder);

/// The file whose name is this one, else one that differs from it only in letter case.
std::optional<std::filesystem::path> file_named_like(const std::filesystem::path& file);
std::string fold_case(const std::string& text);
/// "Spring web" gives "spring-web.json".
std::string file_name_for(const std::string& scene_name);

/// The latest first, without those that are gone.
std::vector<std::filesystem::path> recent_files(const UserFolders& folders);
void add_recent_file(const UserFolders& folders, const std::filesystem::path& file);

}  // namespace mulli::app
