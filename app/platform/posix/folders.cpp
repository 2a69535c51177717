#include "platform/folders.hpp"

#include <glib.h>

#include <cstdlib>

namespace mulli::app {
namespace {

std::filesystem::path base_folder(const char* variable, const char* in_home) {
  const char* given = std::getenv(variable);
  return (given != nullptr && given[0] == '/' ? given : user_folder(UserFolder::Home) / in_home) / "mulli";
}

/// A desktop names these folders in the user's language, and records that in user-dirs.dirs.
std::filesystem::path special_folder(GUserDirectory kind, const char* in_home) {
  const char* given = g_get_user_special_dir(kind);
  return given != nullptr ? given : user_folder(UserFolder::Home) / in_home;
}

}  // namespace

std::filesystem::path user_folder(UserFolder kind) {
  switch (kind) {
    case UserFolder::Pictures: return special_folder(G_USER_DIRECTORY_PICTURES, "Pictures");
    case UserFolder::Videos: return special_folder(G_USER_DIRECTORY_VIDEOS, "Videos");
    case UserFolder::Data: return base_folder("XDG_DATA_HOME", ".local/share");
    case UserFolder::State: return base_folder("XDG_STATE_HOME", ".local/state");
    case UserFolder::Cache: return base_folder("XDG_CACHE_HOME", ".cache");
    default: return g_get_home_dir();
  }
}

}  // namespace mulli::app
