#include "document/user_files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <fstream>
#include <utility>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostRecent = 10;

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

fs::path note_of(const fs::path& copy) { return copy.parent_path() / copy.stem(); }
fs::path copy_of(const fs::path& note) { return note.string() + ".json"; }

bool is_locked(const fs::path& note) {
  const int file = ::open(note.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool locked = ::flock(file, LOCK_EX | LOCK_NB) != 0;
  ::close(file);
  return locked;
}

}  // namespace

UserFolders::UserFolders()
    : presets(base_folder("XDG_DATA_HOME", ".local/share") / "presets"),
      state(base_folder("XDG_STATE_HOME", ".local/state")),
      pictures(base_folder("XDG_CACHE_HOME", ".cache") / "pictures") {}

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

/// Names are UTF-8 whatever the user's locale is. A byte that is not stays as it is.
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

std::vector<fs::path> recent_files(const UserFolders& folders) {
  std::vector<fs::path> files;
  std::ifstream list(folders.state / "recent");
  std::error_code ignored;
  for (std::string line; files.size() < kMostRecent && std::getline(list, line);) {
    if (fs::is_regular_file(line, ignored)) files.emplace_back(line);
  }
  return files;
}

/// The list is a convenience, so a folder that cannot be written is no error.
void note_recent_file(const UserFolders& folders, const fs::path& file) {
  std::error_code ignored;
  const fs::path latest = fs::absolute(file, ignored).lexically_normal();
  const std::vector<fs::path> earlier = recent_files(folders);
  fs::create_directories(folders.state, ignored);
  std::ofstream list(folders.state / "recent");
  list << latest.string() << '\n';
  for (const fs::path& other : earlier) {
    if (other != latest) list << other.string() << '\n';
  }
}

void SpareCopy::Orphan::discard() const {
  std::error_code ignored;
  fs::remove(copy, ignored);
  fs::remove(note_of(copy), ignored);
}

SpareCopy::~SpareCopy() {
  if (lock_ >= 0) ::close(lock_);
}

void SpareCopy::update(const Document& document, const CameraDef& camera, double now, const Document::Dress& dress) {
  if (!document.modified()) return discard();
  if (due_in(document, now).value_or(1) > 0) return;
  next_write_ = now + kPeriod;
  if (lock_ < 0) claim();
  std::error_code ignored;
  std::ofstream(note_) << (document.file().empty() ? "" : fs::absolute(document.file(), ignored).string());
  const std::shared_ptr<const Simulation::Start>& start = document.timeline().last_start();
  Scene scene = copy_scene(start->world, start->info);
  scene.info.camera = camera;
  if (dress) dress(scene);
  save_scene(scene, copy_of(note_));
  written_ = start;
}

std::optional<double> SpareCopy::due_in(const Document& document, double now) const {
  if (!document.modified() || document.timeline().last_start() == written_) return std::nullopt;
  return std::max(next_write_ - now, 0.0);
}

void SpareCopy::discard() {
  if (lock_ < 0) return;
  Orphan{copy_of(note_)}.discard();
  ::close(std::exchange(lock_, -1));
  written_.reset();
  next_write_ = 0;
}

void SpareCopy::claim() {
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  std::string name = folder_ / "scene-XXXXXX";
  lock_ = ::mkostemp(name.data(), O_CLOEXEC);
  if (lock_ < 0) {
    throw Error(folder_.string() +
                ": cannot keep a spare copy of your edits: " + std::generic_category().message(errno));
  }
  ::flock(lock_, LOCK_EX);
  note_ = name;
}

std::optional<SpareCopy::Orphan> SpareCopy::find_orphan() const {
  std::vector<fs::path> copies = scene_files_in(folder_);
  std::erase_if(copies, [](const fs::path& copy) { return is_locked(note_of(copy)); });
  if (copies.empty()) return std::nullopt;
  std::error_code ignored;
  const fs::path& latest =
      *std::ranges::max_element(copies, {}, [&](const fs::path& copy) { return fs::last_write_time(copy, ignored); });
  std::string original;
  std::getline(std::ifstream(note_of(latest)), original, '\0');
  return Orphan{latest, original};
}

}  // namespace mulli::app
