#pragma once

#include "document/document.hpp"
#include "document/user_files.hpp"
#include "platform/file_lock.hpp"

#include <future>

namespace mulli::app {

/// Writes a document's unsaved edits to a recovery file, so that they survive a crash. A lock file tells other
/// sandboxes that the owner is still running.
class Autosave {
 public:
  static constexpr double kPeriod = 30;  ///< s

  /// A recovery file whose sandbox is no longer running.
  struct RecoveryFile {
    std::filesystem::path copy;
    std::filesystem::path original;  ///< empty when the scene had no file

    void discard() const;
  };

  explicit Autosave(const UserFolders& folders) : folder_(folders.state / "recovery") {}
  Autosave(const Autosave&) = delete;
  /// The destructor keeps the recovery file, because an exception may be ending the program.
  ~Autosave();

  /// Writes the initial state with all edits, at most once in kPeriod, or removes the recovery file if nothing is
  /// unsaved. `now` is in seconds. The write runs on another thread, so its Error is thrown by a later call; the write
  /// is then retried after kPeriod.
  void update(const Document& document, const CameraDef& camera, double now, const Document::SaveHook& save_hook = {});
  /// Writes any unsaved edits at once, and waits for that. Throws Error.
  void flush(const Document& document, const CameraDef& camera, const Document::SaveHook& save_hook = {});
  /// Waits for the write in progress, if any. Throws its Error.
  void finish();
  /// Returns the time until update() next has work to do, s, or nothing if it has none.
  [[nodiscard]] std::optional<double> due_in(const Document& document, double now) const;
  void discard();

  /// Returns the newest recovery file that no running sandbox has locked.
  [[nodiscard]] std::optional<RecoveryFile> find_recovery_file() const;

 private:
  void acquire_lock();

  std::filesystem::path folder_;
  std::optional<FileLock> lock_;  ///< its file holds the path of the original file
  Document::Stamp written_;
  std::future<Document::Stamp> writing_;
  double next_write_ = 0;  ///< s
};

}  // namespace mulli::app
