#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace mulli::app {

/// A file dialog for opening or saving, by browsing or by typing a path.
class FileBrowser {
 public:
  enum class Purpose : std::uint8_t { Read, Write };
  enum class Outcome : std::uint8_t { Browsing, Chosen, Cancelled };
  using Use = std::function<void(const std::filesystem::path&)>;

  /// The dialog starts in the folder of `suggestion`, with its file name, if any, filled in.
  FileBrowser(Purpose purpose, std::string title, const std::filesystem::path& suggestion, Use use,
              std::string extension = ".json");

  [[nodiscard]] const std::string& title() const { return title_; }
  Outcome draw();
  /// Passes the chosen file to the callback. If that throws Error, it shows the message and returns false.
  bool use_choice();

 private:
  struct Entry {
    bool file = false;  ///< false sorts first, which lists folders before files
    std::string name;
  };

  void enter(const std::filesystem::path& folder);
  void draw_location();
  /// Draws the folder's entries, and returns whether a file was double-clicked.
  bool draw_entries();
  /// Returns the chosen path. A name that differs from an existing file's only in letter case means that file, as on a
  /// case-insensitive disk.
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
