#include <mulli/scene.hpp>
#include "scene/io/descriptor.hpp"
#include "scene/limits.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <vector>

namespace mulli {
namespace {

namespace fs = std::filesystem;
using namespace scene;

/// How long to wait for a writer to open a pipe, which otherwise counts as empty; ms.
constexpr int kWaitForWriter = 500;

void check_size(const fs::path& path, std::size_t bytes) {
  if (bytes > kLargestFile) throw Error(path.string() + ": " + past_limit(kLargestFile >> 20U, "MiB in a file"));
}

/// Returns a file's size. It refuses a device before it is opened, since reading one may never end and opening one may
/// have side effects.
std::size_t checked_size(const fs::path& path, bool pipe_will_do) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail_to("open the file", path);
  if (!S_ISREG(status.st_mode) && !(S_ISFIFO(status.st_mode) && pipe_will_do)) {
    const char* kind = S_ISDIR(status.st_mode) ? "directory" : S_ISFIFO(status.st_mode) ? "pipe" : "device or a socket";
    throw Error(path.string() + ": this is a " + kind + ", not a file");
  }
  check_size(path, status.st_size);
  return status.st_size;
}

std::string read_bytes(const fs::path& path, bool pipe_will_do) {
  const std::size_t size = checked_size(path, pipe_will_do);
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) fail_to("open the file", path);
  pollfd readable{.fd = file.get(), .events = POLLIN};
  ::poll(&readable, 1, kWaitForWriter);
  ::fcntl(file.get(), F_SETFL, 0);

  std::string bytes;
  bytes.reserve(size);
  std::vector<char> block(1U << 16U);
  while (const ssize_t count = ::read(file.get(), block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to("read the file", path);
    check_size(path, bytes.size() + count);
    bytes.append(block.data(), count);
  }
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
