#pragma once

// What the sandbox keeps in the user's folders, where the XDG base directory specification says.

#include "document/document.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

struct UserFolders {
  /// From the environment. None is made until it is needed.
  UserFolders();
  explicit UserFolders(const std::filesystem::path& root) : presets(root / "presets"), state(root), pictures(root) {}

  std::filesystem::path presets;
  std::filesystem::path state;
  std::filesystem::path pictures;
};

/// The scene files in a folder, by name.
std::vector<std::filesystem::path> scene_files_in(const std::filesystem::path& folder);

/// The file whose name is this one, else one that differs from it only in letter case.
std::optional<std::filesystem::path> file_named_like(const std::filesystem::path& file);
std::string fold_case(const std::string& text);

/// The latest first, without those that are gone.
std::vector<std::filesystem::path> recent_files(const UserFolders& folders);
void note_recent_file(const UserFolders& folders, const std::filesystem::path& file);

/// A copy of a document's unsaved edits that outlives a crash. Its lock tells other sandboxes that its owner lives.
class SpareCopy {
 public:
  static constexpr double kPeriod = 30;  ///< s

  /// The copy of a sandbox that is gone.
  struct Orphan {
    std::filesystem::path copy;
    std::filesystem::path original;  ///< empty when the scene had no file

    void discard() const;
  };

  explicit SpareCopy(const UserFolders& folders) : folder_(folders.state / "recovery") {}
  SpareCopy(const SpareCopy&) = delete;
  /// Leaves the copy, because an exception may be ending the program.
  ~SpareCopy();

  /// Writes time 0 with every edit, at most once a period, or removes the copy when all is saved. `now` is in seconds.
  /// Throws Error, and then tries again after a period.
  void update(const Document& document, const CameraDef& camera, double now, const Document::Dress& dress = {});
  /// How long until update() has something to write, s.
  [[nodiscard]] std::optional<double> due_in(const Document& document, double now) const;
  void discard();

  /// The latest.
  [[nodiscard]] std::optional<Orphan> find_orphan() const;

 private:
  void claim();

  std::filesystem::path folder_;
  std::filesystem::path note_;  ///< locked, and holds the path of the original
  int lock_ = -1;
  std::shared_ptr<const Simulation::Start> written_;
  double next_write_ = 0;  ///< s
};

}  // namespace mulli::app
