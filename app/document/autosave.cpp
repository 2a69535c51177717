#include "document/autosave.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <utility>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

fs::path note_of(const fs::path& copy) { return copy.parent_path() / copy.stem(); }
fs::path copy_of(const fs::path& note) { return note.string() + ".json"; }

/// Empty for a scene that has no file.
fs::path original_in(const fs::path& note) {
  std::string original;
  std::getline(std::ifstream(note), original, '\0');
  return original;
}

/// In place, because the lock is on this very file. So it is written only when it changes, and never left in part:
/// a part of a path would name another file.
void note_original(const fs::path& note, const fs::path& file) {
  std::error_code ignored;
  const fs::path original = file.empty() ? file : fs::absolute(file, ignored);
  if (original == original_in(note)) return;
  if (!(std::ofstream(note) << original.string() << std::flush)) fs::resize_file(note, 0, ignored);
}

bool is_locked(const fs::path& note) {
  const int file = ::open(note.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool locked = ::flock(file, LOCK_EX | LOCK_NB) != 0;
  ::close(file);
  return locked;
}

}  // namespace

void SpareCopy::Orphan::discard() const {
  std::error_code ignored;
  fs::remove(copy, ignored);
  fs::remove(note_of(copy), ignored);
}

SpareCopy::~SpareCopy() {
  if (writing_.valid()) writing_.wait();
  if (lock_ >= 0) ::close(lock_);
}

void SpareCopy::update(const Document& document, const CameraDef& camera, double now, const Document::Dress& dress) {
  if (!document.modified()) return discard();
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) finish();
  if (due_in(document, now).value_or(1) > 0) return;
  next_write_ = now + kPeriod;
  if (lock_ < 0) claim();
  note_original(note_, document.file());
  const std::shared_ptr<const Simulation::Start>& start = document.timeline().last_start();
  Scene scene = copy_scene(start->world, start->info);
  scene.info.camera = camera;
  if (dress) dress(scene);
  writing_ = std::async(std::launch::async, [start, scene = std::move(scene), file = copy_of(note_)]() mutable {
    save_scene(Scene(std::move(scene)), file);  // so that this thread also frees it
    return start;
  });
}

void SpareCopy::finish() {
  try {
    if (writing_.valid()) written_ = writing_.get();
  } catch (const Error& error) {
    throw Error(std::string("Your edits have no spare copy against a crash. ") + error.what());
  }
}

std::optional<double> SpareCopy::due_in(const Document& document, double now) const {
  constexpr double kGlance = 0.25;  // at the thread that writes, s
  if (writing_.valid()) return kGlance;
  if (!document.modified() || document.timeline().last_start() == written_) return std::nullopt;
  return std::max(next_write_ - now, 0.0);
}

void SpareCopy::discard() {
  if (lock_ < 0) return;
  if (writing_.valid()) std::exchange(writing_, {}).wait();
  Orphan{copy_of(note_)}.discard();
  std::error_code ignored;
  fs::remove(copy_of(note_) += ".refused", ignored);
  ::close(std::exchange(lock_, -1));
  written_.reset();
  next_write_ = 0;
}

void SpareCopy::claim() {
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  std::string name = folder_ / "scene-XXXXXX";
  lock_ = ::mkostemp(name.data(), O_CLOEXEC);
  if (lock_ < 0) {
    throw Error(folder_.string() +
                ": cannot keep a spare copy of your edits: " + std::generic_category().message(errno));
  }
  ::flock(lock_, LOCK_EX);
  note_ = name;
}

std::optional<SpareCopy::Orphan> SpareCopy::find_orphan() const {
  std::vector<fs::path> copies = scene_files_in(folder_);
  std::erase_if(copies, [](const fs::path& copy) { return is_locked(note_of(copy)); });
  if (copies.empty()) return std::nullopt;
  std::error_code ignored;
  const fs::path& latest =
      *std::ranges::max_element(copies, {}, [&](const fs::path& copy) { return fs::last_write_time(copy, ignored); });
  return Orphan{latest, original_in(note_of(latest))};
}

}  // namespace mulli::app
