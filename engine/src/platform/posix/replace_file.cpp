#include <mulli/internal/replace_file.hpp>

#include "platform/files.hpp"
#include "platform/posix/descriptor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdio>
#include <thread>
#include <tuple>

namespace mulli {
namespace {

namespace fs = std::filesystem;
using namespace platform;

constexpr int kMostLinks = 40;  // the same as Linux's own limit

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

/// Whether a link is in /proc, where links stand for files that a process has open, as /dev/stdout does.
bool is_in_proc(const fs::path& link) {
  std::error_code ignored;
  return fs::canonical(link.parent_path() / ".", ignored).string().starts_with("/proc/");
}

/// Resolves symbolic links, even to a file that does not exist yet, so that saving replaces the target and not the
/// link.
fs::path follow_links(fs::path path) {
  std::error_code not_a_link;
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link || is_in_proc(path)) break;
    path = path.parent_path() / target;
  }
  return path;
}

/// Copies the old file's owner and permissions as far as the user may: only root can change the owner, but a member can
/// keep the group.
void inherit_access(const Descriptor& file, const struct stat& old) {
  if (::fchown(file.get(), old.st_uid, old.st_gid) != 0) std::ignore = ::fchown(file.get(), -1, old.st_gid);
  ::fchmod(file.get(), old.st_mode & 0777U);
}

/// A rename is on the disk only once its folder is. The new file is in place by then, and some file systems cannot sync
/// a folder, so a failure here does not fail the save.
void sync_folder_of(const fs::path& file) {
  const Descriptor folder(::open((file.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder) ::fsync(folder.get());
}

/// Writes a temporary file in the same folder and renames it, which is atomic.
void write_and_rename(const fs::path& path, const fs::path& target, std::string_view bytes) {
  struct stat old {};
  const bool existed = ::stat(target.c_str(), &old) == 0;
  if (existed ? ::access(target.c_str(), W_OK) != 0 : errno != ENOENT) fail_to("save", path);

  const std::size_t thread = std::hash<std::thread::id>()(std::this_thread::get_id());
  const fs::path temporary = target.parent_path() / fmt::format(".mulli-{}-{:x}.tmp", ::getpid(), thread);
  ::unlink(temporary.c_str());
  const Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, existed ? 0600 : 0666));
  if (!file) fail_to(errno == EACCES ? "save, as its folder is read-only" : "save", path);
  if (existed) inherit_access(file, old);
  if (write_all(file, bytes) && ::fsync(file.get()) == 0 && std::rename(temporary.c_str(), target.c_str()) == 0)
    return sync_folder_of(target);
  const int code = errno;
  ::unlink(temporary.c_str());
  errno = code;
  fail_to("save", path);
}

}  // namespace

bool platform::is_replaced_whole(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return !fs::exists(status) || (fs::is_regular_file(status) && !is_in_proc(follow_links(path)));
}

void internal::replace_file(const fs::path& path, std::string_view bytes) {
  if (is_replaced_whole(path)) return write_and_rename(path, follow_links(path), bytes);
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));  // a directory fails to open
  if (!file || !write_all(file, bytes)) fail_to("save", path);
}

}  // namespace mulli
