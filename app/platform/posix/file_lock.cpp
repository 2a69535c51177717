#include "platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace mulli::app {

FileLock::FileLock(const std::filesystem::path& stem) {
  std::string name = stem.string() + "XXXXXX";
  const int file = ::mkostemp(name.data(), O_CLOEXEC);
  if (file < 0) throw std::system_error(errno, std::generic_category());
  ::flock(file, LOCK_EX);
  handle_ = file;
  file_ = name;
}

FileLock::~FileLock() { ::close(static_cast<int>(handle_)); }

bool FileLock::is_held(const std::filesystem::path& file) {
  const int other = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (other < 0) return false;
  const bool locked = ::flock(other, LOCK_EX | LOCK_NB) != 0;
  ::close(other);
  return locked;
}

}  // namespace mulli::app
