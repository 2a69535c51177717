#include <mulli/scene.hpp>
#include "platform/files.hpp"
#include "scene/limits.hpp"

#include <algorithm>

namespace mulli {
namespace {

namespace fs = std::filesystem;
using namespace scene;

void check_size(const fs::path& path, std::size_t bytes) {
  if (bytes > kLargestFile) throw Error(path.string() + ": " + past_limit(kLargestFile >> 20U, "MiB in a file"));
}

/// Returns a file's size. It refuses a device before it is opened, since reading one may never end and opening one may
/// have side effects.
std::size_t checked_size(const fs::path& path, bool pipe_will_do) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw Error(path.string() + ": cannot open the file: " + error.message());
  if (fs::is_fifo(status) && pipe_will_do) return 0;
  if (!fs::is_regular_file(status)) {
    const char* kind = fs::is_directory(status) ? "directory" : fs::is_fifo(status) ? "pipe" : "device or a socket";
    throw Error(path.string() + ": this is a " + kind + ", not a file");
  }
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return 0;
  check_size(path, size);
  return size;
}

std::string read_bytes(const fs::path& path, bool pipe_will_do) {
  std::string bytes;
  bytes.reserve(checked_size(path, pipe_will_do));
  platform::read_blocks(path, [&](std::string_view block) {
    check_size(path, bytes.size() + block.size());
    bytes += block;
  });
  return bytes;
}

/// A scene that was written on Windows may have backslashes between folders.
fs::path find_beside(const fs::path& folder, std::string file) {
  std::error_code ignored;
  if (!fs::exists(folder / file, ignored)) std::ranges::replace(file, '\\', '/');
  return folder / file;
}

}  // namespace

SceneSource read_scene_file(const fs::path& path) {
  const auto read_beside = [folder = path.parent_path()](const std::string& file) {
    return read_bytes(find_beside(folder, file), false);
  };
  return {.name = path.string(), .text = read_bytes(path, true), .read_file = read_beside};
}

}  // namespace mulli
