#pragma once

#include "document/document.hpp"
#include "document/user_files.hpp"

#include <future>

namespace mulli::app {

/// A copy of a document's unsaved edits that outlives a crash. Its lock tells other sandboxes that its owner lives.
class Autosave {
 public:
  static constexpr double kPeriod = 30;  ///< s

  /// The copy of a sandbox that is gone.
  struct RecoveryFile {
    std::filesystem::path copy;
    std::filesystem::path original;  ///< empty when the scene had no file

    void discard() const;
  };

  explicit Autosave(const UserFolders& folders) : folder_(folders.state / "recovery") {}
  Autosave(const Autosave&) = delete;
  /// Leaves the copy, because an exception may be ending the program.
  ~Autosave();

  /// Writes time 0 with every edit, at most once a period, or removes the copy when all is saved. `now` is in seconds.
  /// Another thread writes, so a later call throws its Error. It then tries again after a period.
  void update(const Document& document, const CameraDef& camera, double now, const Document::SaveHook& save_hook = {});
  /// Waits for the copy that is being written, if any. Throws Error.
  void finish();
  /// How long until update() has something to do, s.
  [[nodiscard]] std::optional<double> due_in(const Document& document, double now) const;
  void discard();

  /// The latest.
  [[nodiscard]] std::optional<RecoveryFile> find_recovery_file() const;

 private:
  void acquire_lock();

  std::filesystem::path folder_;
  std::filesystem::path lock_file_;  ///< locked, and holds the path of the original
  int lock_ = -1;
  std::shared_ptr<const Simulation::InitialState> written_;
  std::future<std::shared_ptr<const Simulation::InitialState>> writing_;
  double next_write_ = 0;  ///< s
};

}  // namespace mulli::app
