#pragma once

#include <cstdint>
#include <filesystem>

namespace mulli::app {

/// Makes a new, empty file, and holds a lock on it until it is destroyed or the process ends. Others may still read and
/// write the file.
class FileLock {
 public:
  /// The file's name starts with `stem`, and has no dot. Throws std::system_error.
  explicit FileLock(const std::filesystem::path& stem);
  FileLock(const FileLock&) = delete;
  ~FileLock();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] static bool is_held(const std::filesystem::path& file);

 private:
  std::filesystem::path file_;
  std::intptr_t handle_;
};

}  // namespace mulli::app
