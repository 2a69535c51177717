#include <mulli/scene.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace mulli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestFile = std::size_t{256} << 20U;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void fail(const fs::path& path, const std::string& action) {
  const int code = errno;
  throw Error(path.string() + ": cannot " + action + ": " + std::generic_category().message(code));
}

std::string read_bytes(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail(path, "open the file");
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > kLargestFile) throw Error(path.string() + ": the file is larger than 256 MiB");
  }
  if (std::ferror(file.get()) != 0) fail(path, "read the file");
  return bytes;
}

bool write_all(std::FILE* file, const std::string& bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

/// Writes beside the file and renames, which the system does in one step.
void replace_file(const fs::path& path, const std::string& bytes) {
  std::error_code unresolved;
  const fs::path linked = fs::canonical(path, unresolved);  // a symbolic link stays one
  const fs::path& target = unresolved ? path : linked;
  struct stat old {};
  const bool existed = ::stat(target.c_str(), &old) == 0;
  if (existed && ::access(target.c_str(), W_OK) != 0) fail(path, "save");

  const fs::path draft = target.parent_path() / (".mulli-" + std::to_string(::gettid()) + ".tmp");
  ::unlink(draft.c_str());
  const File file(std::fopen(draft.c_str(), "wbx"));
  if (!file) fail(path, "save");
  if (existed) ::fchmod(::fileno(file.get()), old.st_mode);
  if (write_all(file.get(), bytes) && ::fsync(::fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), target.c_str()) == 0) {
    return;
  }
  const int code = errno;
  ::unlink(draft.c_str());
  errno = code;
  fail(path, "save");
}

}  // namespace

SceneSource read_scene_file(const fs::path& path) {
  return {.name = path.string(),
          .text = read_bytes(path),
          .read_file = [folder = path.parent_path()](const std::string& file) { return read_bytes(folder / file); }};
}

void save_scene(const Scene& scene, const fs::path& path) {
  const std::string text = write_scene(scene);
  std::error_code ignored;
  if (!fs::is_other(fs::status(path, ignored))) return replace_file(path, text);
  // A pipe or a device is written to, never replaced.
  const File file(std::fopen(path.c_str(), "wb"));
  if (!file || !write_all(file.get(), text)) fail(path, "save");
}

}  // namespace mulli
