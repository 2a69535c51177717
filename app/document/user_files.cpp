#include "document/user_files.hpp"

#include <mulli/error.hpp>
#include <mulli/internal/replace_file.hpp>

#include <algorithm>
#include <climits>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <fstream>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxRecent = 10;

fs::path base_folder(const char* variable, const char* in_home) {
  const char* given = std::getenv(variable);
  if (given != nullptr && given[0] == '/') return fs::path(given) / "mulli";
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : ".") / in_home / "mulli";
}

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
    : presets(base_folder("XDG_DATA_HOME", ".local/share") / "presets"),
      parts(presets.parent_path() / "parts"),
      state(base_folder("XDG_STATE_HOME", ".local/state")),
      thumbnails(base_folder("XDG_CACHE_HOME", ".cache") / "pictures") {}

std::vector<fs::path> scene_files_in(const fs::path& folder) {
  std::vector<fs::path> files = entries_of(folder);
  std::erase_if(files, [](const fs::path& file) { return fold_case(file.extension()) != ".json"; });
  return files;
}

std::optional<fs::path> file_named_like(const fs::path& file) {
  std::error_code ignored;
  if (fs::exists(file, ignored)) return file;
  const std::string wanted = fold_case(file.filename());
  for (const fs::path& other : entries_of(file.parent_path())) {
    if (fold_case(other.filename()) == wanted && !fs::is_directory(other, ignored)) return other;
  }
  return std::nullopt;
}

/// Converts UTF-8 text to lower case, whatever the user's locale is. Bytes that are not valid UTF-8 are kept.
std::string fold_case(const std::string& text) {
  const locale_t unicode = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t own = ::uselocale(unicode);
  std::string folded;
  for (std::size_t at = 0; at < text.size();) {
    std::mbstate_t state{};
    wchar_t letter = 0;
    const auto read = static_cast<std::ptrdiff_t>(std::mbrtowc(&letter, &text[at], text.size() - at, &state));
    std::string bytes(MB_LEN_MAX, text[at]);
    bytes.resize(read > 0 ? std::wcrtomb(bytes.data(), static_cast<wchar_t>(std::towlower(letter)), &state) : 1);
    folded += bytes;
    at += std::max<std::ptrdiff_t>(read, 1);
  }
  ::uselocale(own);
  if (unicode != nullptr) ::freelocale(unicode);
  return folded;
}

std::string file_name_for(const std::string& scene_name) {
  std::string name = fold_case(scene_name);
  std::ranges::replace_if(
      name, [](unsigned char c) { return c <= ' ' || c == '/'; }, '-');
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
  for (std::string line : files) {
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
