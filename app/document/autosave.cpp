#include "document/autosave.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

fs::path lock_file_of(const fs::path& copy) { return copy.parent_path() / copy.stem(); }
fs::path scene_file_of(const fs::path& lock_file) { return lock_file.string() + ".json"; }

/// Reads the path of the original scene file from a lock file. The path is empty if the scene had no file.
fs::path read_original_path(const fs::path& lock_file) {
  std::string original;
  std::getline(std::ifstream(lock_file), original, '\0');
  return original;
}

/// Stores the path of the original scene file in the lock file. Replacing that file would lose the lock, so it is
/// written in place, and only when the path changes. A failed write empties it, because a truncated path could name
/// another file.
void write_original_path(const fs::path& lock_file, const fs::path& file) {
  std::error_code ignored;
  const fs::path original = file.empty() ? file : fs::absolute(file, ignored);
  if (original == read_original_path(lock_file)) return;
  if (!(std::ofstream(lock_file) << original.string() << std::flush)) fs::resize_file(lock_file, 0, ignored);
}

}  // namespace

void Autosave::RecoveryFile::discard() const {
  std::error_code ignored;
  fs::remove(copy, ignored);
  fs::remove(lock_file_of(copy), ignored);
}

Autosave::~Autosave() {
  if (writing_.valid()) writing_.wait();
}

void Autosave::update(const Document& document, const CameraDef& camera, double now,
                      const Document::SaveHook& save_hook) {
  if (!document.modified()) return discard();
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) finish();
  if (due_in(document, now).value_or(1) > 0) return;
  next_write_ = now + kPeriod;
  if (!lock_) acquire_lock();
  write_original_path(lock_->file(), document.file());
  Scene scene = build_scene(*document.timeline().latest_initial_state());
  scene.info.camera = camera;
  if (save_hook) save_hook(scene);
  writing_ = std::async(std::launch::async, [stamp = document.stamp(), scene = std::move(scene),
                                             file = scene_file_of(lock_->file())]() mutable {
    save_scene(Scene(std::move(scene)), file);  // moved in, so that the worker thread also frees the scene
    return stamp;
  });
}

void Autosave::flush(const Document& document, const CameraDef& camera, const Document::SaveHook& save_hook) {
  if (writing_.valid()) std::exchange(writing_, {}).wait();
  written_ = {};
  update(document, camera, next_write_, save_hook);
  finish();
}

void Autosave::finish() {
  try {
    if (writing_.valid()) written_ = writing_.get();
  } catch (const Error& error) {
    throw Error(std::string("Your edits could not be autosaved. ") + error.what());
  }
}

std::optional<double> Autosave::due_in(const Document& document, double now) const {
  constexpr double kPollInterval = 0.25;  // how often the writing thread is polled, s
  if (writing_.valid()) return kPollInterval;
  if (!document.modified() || document.stamp() == written_) return std::nullopt;
  return std::max(next_write_ - now, 0.0);
}

void Autosave::discard() {
  if (!lock_) return;
  if (writing_.valid()) std::exchange(writing_, {}).wait();
  RecoveryFile{scene_file_of(lock_->file())}.discard();
  std::error_code ignored;
  fs::remove(scene_file_of(lock_->file()) += ".refused", ignored);
  lock_.reset();
  written_ = {};
  next_write_ = 0;
}

void Autosave::acquire_lock() {
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  try {
    lock_.emplace(folder_ / "scene-");
  } catch (const std::system_error& error) {
    throw Error(folder_.string() + ": cannot autosave your edits: " + error.code().message());
  }
}

std::optional<Autosave::RecoveryFile> Autosave::find_recovery_file() const {
  std::vector<fs::path> copies = scene_files_in(folder_);
  std::erase_if(copies, [](const fs::path& copy) { return FileLock::is_held(lock_file_of(copy)); });
  if (copies.empty()) return std::nullopt;
  std::error_code ignored;
  const fs::path& latest =
      *std::ranges::max_element(copies, {}, [&](const fs::path& copy) { return fs::last_write_time(copy, ignored); });
  return RecoveryFile{latest, read_original_path(lock_file_of(latest))};
}

}  // namespace mulli::app
