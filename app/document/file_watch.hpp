#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

namespace mulli::app {

/// Notices when another program changes a scene file. It compares content, so a file that was only touched is the same.
class FileWatch {
 public:
  enum class Change : std::uint8_t { None, Edited, Removed };

  FileWatch() = default;
  /// `text` is what the file held when it was read or written. An empty path watches nothing.
  FileWatch(std::filesystem::path file, std::string_view text);

  /// Reports each change once. It reads the file only if its time or size differs from the last call's.
  Change poll();
  /// Returns whether the file exists and holds something else than the known text.
  [[nodiscard]] bool is_edited() const;
  /// Takes what the file holds now as the known text.
  void accept();

 private:
  std::filesystem::path file_;
  std::size_t known_ = 0;  ///< a hash of the text
  std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>> seen_;
};

}  // namespace mulli::app
