#include "document/user_files.hpp"

#include "platform/folders.hpp"

#include <mulli/error.hpp>
#include <mulli/internal/replace_file.hpp>

#include <algorithm>
#include <fstream>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxRecent = 10;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    entries.push_back(at->path());
  }
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

UserFolders::UserFolders()
    : presets(user_folder(UserFolder::Data) / "presets"),
      parts(presets.parent_path() / "parts"),
      state(user_folder(UserFolder::State)),
      thumbnails(user_folder(UserFolder::Cache) / "pictures") {}

std::vector<fs::path> scene_files_in(const fs::path& folder) {
  std::vector<fs::path> files = entries_of(folder);
  std::erase_if(files, [](const fs::path& file) { return fold_case(file.extension().string()) != ".json"; });
  return files;
}

std::optional<fs::path> file_named_like(const fs::path& file) {
  std::error_code ignored;
  if (fs::exists(file, ignored)) return file;
  const std::string wanted = fold_case(file.filename().string());
  for (const fs::path& other : entries_of(file.parent_path())) {
    if (fold_case(other.filename().string()) == wanted && !fs::is_directory(other, ignored)) return other;
  }
  return std::nullopt;
}

std::string file_name_for(const std::string& scene_name) {
  std::string name = fold_case(scene_name);
  constexpr std::string_view kForbidden = R"(/\:*?"<>|)";  // on Windows, where the file may be copied to
  std::ranges::replace_if(
      name,
      [&](char c) { return static_cast<unsigned char>(c) <= ' ' || kForbidden.find(c) != std::string_view::npos; },
      '-');
  // A leading dot would hide the file, and a dash would look like a flag.
  name.erase(0, name.find_first_not_of(".-"));
  return (name.empty() ? "scene" : name) + ".json";
}

/// The file has one path on each line. A line break within a path is stored as a null byte, which no path contains.
std::vector<fs::path> recent_files(const UserFolders& folders) {
  std::vector<fs::path> files;
  std::ifstream list(folders.state / "recent");
  std::error_code ignored;
  for (std::string line; files.size() < kMaxRecent && std::getline(list, line);) {
    std::ranges::replace(line, '\0', '\n');
    if (fs::is_regular_file(line, ignored)) files.emplace_back(line);
  }
  return files;
}

/// The list is only a convenience, so a failure to write it is ignored.
void add_recent_file(const UserFolders& folders, const fs::path& file) {
  std::error_code ignored;
  const fs::path latest = fs::absolute(file, ignored).lexically_normal();
  std::vector<fs::path> files = recent_files(folders);
  std::erase(files, latest);
  files.insert(files.begin(), latest);
  fs::create_directories(folders.state, ignored);
  std::string list;
  for (const fs::path& each : files) {
    std::string line = each.string();
    std::ranges::replace(line, '\n', '\0');
    list += line + '\n';
  }
  try {
    internal::replace_file(folders.state / "recent", list);
  } catch (const Error&) {
    return;
  }
}

}  // namespace mulli::app
