#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace mulli::app {

/// Picks a file to read or to write, by browsing or by typing a path.
class FileBrowser {
 public:
  enum class Purpose : std::uint8_t { Read, Write };
  enum class Outcome : std::uint8_t { Browsing, Chosen, Cancelled };
  using Use = std::function<void(const std::filesystem::path&)>;

  /// Starts in the folder of `suggestion`; its file name, if any, is offered.
  FileBrowser(Purpose purpose, std::string title, const std::filesystem::path& suggestion, Use use,
              std::string extension = ".json");

  [[nodiscard]] const std::string& title() const { return title_; }
  Outcome draw();
  /// Hands over the chosen file. When that throws Error, returns false and shows the message.
  bool use_choice();

 private:
  struct Entry {
    bool file = false;  ///< so that folders sort first
    std::string name;
  };

  void enter(const std::filesystem::path& folder);
  void draw_location();
  /// Whether a file was double-clicked.
  bool draw_entries();
  /// A name that differs from a file's only in letter case means that file, as it would on many disks.
  [[nodiscard]] std::filesystem::path choice() const;
  Outcome submit();

  Purpose purpose_;
  std::string title_;
  Use use_;
  std::string extension_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string name_;
  std::string warning_;
  std::filesystem::path to_replace_;  ///< the existing file that the warning is about
  bool wants_focus_ = true;
};

}  // namespace mulli::app
