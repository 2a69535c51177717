#include "document/file_watch.hpp"

#include <mulli/error.hpp>
#include <mulli/scene.hpp>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

/// Returns nothing for a file that cannot be read. A pipe counts as such, because reading it again would block.
std::optional<std::size_t> hash_of(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  try {
    return std::hash<std::string_view>()(read_scene_file(file).text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

FileWatch::FileWatch(fs::path file, std::string_view text)
    : file_(std::move(file)), known_(std::hash<std::string_view>()(text)) {}

FileWatch::Change FileWatch::poll() {
  if (file_.empty()) return Change::None;
  std::error_code ignored;
  const std::pair status(fs::last_write_time(file_, ignored), fs::file_size(file_, ignored));
  if (std::exchange(seen_, status) == status) return Change::None;
  if (!fs::exists(file_, ignored)) return Change::Removed;
  return is_edited() ? Change::Edited : Change::None;
}

bool FileWatch::is_edited() const { return hash_of(file_).value_or(known_) != known_; }

void FileWatch::accept() { known_ = hash_of(file_).value_or(known_); }

}  // namespace mulli::app
