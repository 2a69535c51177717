#include "platform/file_lock.hpp"

#include <windows.h>

#include <system_error>

namespace mulli::app {

/// The open handle is the lock: while it lasts, nobody can open the file for themselves alone.
FileLock::FileLock(const std::filesystem::path& stem) {
  for (unsigned number = ::GetCurrentProcessId();; ++number) {
    file_ = stem.string() + std::to_string(number);
    HANDLE file = ::CreateFileW(file_.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
    handle_ = reinterpret_cast<std::intptr_t>(file);
    if (file != INVALID_HANDLE_VALUE) return;
    const auto cause = static_cast<int>(::GetLastError());
    if (cause != ERROR_FILE_EXISTS) throw std::system_error(cause, std::system_category());
  }
}

FileLock::~FileLock() { ::CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

bool FileLock::is_held(const std::filesystem::path& file) {
  HANDLE other = ::CreateFileW(file.c_str(), GENERIC_READ, 0, nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (other == INVALID_HANDLE_VALUE) return ::GetLastError() == ERROR_SHARING_VIOLATION;
  ::CloseHandle(other);
  return false;
}

}  // namespace mulli::app
