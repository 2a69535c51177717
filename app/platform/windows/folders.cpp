#include "platform/folders.hpp"

#include <shlobj.h>

#include <memory>

namespace mulli::app {
namespace {

std::filesystem::path known_folder(REFKNOWNFOLDERID id) {
  wchar_t* name = nullptr;
  const bool found = SUCCEEDED(::SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, nullptr, &name));
  const std::unique_ptr<wchar_t, void (*)(void*)> owner(name, ::CoTaskMemFree);
  return found ? name : L".";
}

}  // namespace

std::filesystem::path user_folder(UserFolder kind) {
  switch (kind) {
    case UserFolder::Pictures: return known_folder(FOLDERID_Pictures);
    case UserFolder::Videos: return known_folder(FOLDERID_Videos);
    case UserFolder::Data: return known_folder(FOLDERID_RoamingAppData) / "mulli";
    case UserFolder::State:
    case UserFolder::Cache: return known_folder(FOLDERID_LocalAppData) / "mulli";
    default: return known_folder(FOLDERID_Profile);
  }
}

}  // namespace mulli::app
