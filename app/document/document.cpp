#include "document/document.hpp"

#include "document/edit/edits.hpp"
#include "document/edit/things.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxUndoSteps = 256;
constexpr std::size_t kMinUndoSteps = 8;
constexpr std::size_t kUndoBytes = std::size_t{1} << 30U;

}  // namespace

Document::Document(Scene scene, fs::path file)
    : timeline_(std::move(scene)), file_(std::move(file)), saved_(timeline_.simulation().start()) {}

std::vector<Thing> Document::edit(const Edit& edit) {
  const std::string label = group_.empty() ? describe(edit) : group_;
  std::optional<UndoStep> before;
  if (label != gesture_) before = {label, timeline_.moment(), selection_};
  std::vector<Thing> added;
  try {
    added = timeline_.apply(edit);
  } catch (const Error&) {
    if (before) timeline_.restore(before->moment);  // brings back the future that apply() discarded
    throw;
  }
  if (before) push_undo(std::move(*before));
  gesture_ = label;
  prune_selection();
  return added;
}

void Document::edit_group(const std::string& label, const std::function<void()>& make) {
  end_gesture();
  group_ = label;
  try {
    make();
  } catch (const Error&) {
    group_.clear();
    cancel_gesture();
    throw;
  }
  group_.clear();
  end_gesture();
}

void Document::cancel_gesture() {
  if (gesture_.empty()) return;
  timeline_.restore(undo_.back().moment);
  select(undo_.back().selection);
  undo_.pop_back();
  end_gesture();
}

std::vector<Thing> Document::interact(const Interaction& interaction) {
  save_future_for_undo();
  std::vector<Thing> added = timeline_.apply(interaction);
  prune_selection();
  return added;
}

void Document::step(const std::function<void()>& stepped) {
  timeline_.step(stepped);
  prune_selection();
}

void Document::seek(std::uint64_t step) {
  end_gesture();
  timeline_.seek(step);
  prune_selection();
}

void Document::restart() {
  end_gesture();
  const bool had_run = timeline_.last_step() > 0;
  Timeline::State run = timeline_.moment();
  if (!timeline_.restart() && had_run) last_run_ = std::move(run);
  prune_selection();
}

void Document::return_to_last_run() {
  if (!has_last_run()) return;
  end_gesture();
  timeline_.restore(std::exchange(last_run_.value(), timeline_.moment()));
  timeline_.release_input();
  prune_selection();
}

void Document::select(std::set<Thing> things) {
  selection_ = std::move(things);
  prune_selection();
}

void Document::pick(const Thing& thing, bool extend) {
  if (!extend) selection_.clear();
  if (selection_.erase(thing) == 0) selection_.insert(thing);
  prune_selection();
}

std::string Document::name() const {
  if (!info().name.empty()) return info().name;
  return file_.empty() ? "Untitled" : file_.stem().string();
}

void Document::save(const fs::path& file, SaveTime moment, const CameraDef& camera, const SaveHook& save_hook) {
  Simulation copy(timeline_.simulation().checkpoint());
  if (moment == SaveTime::Start) copy.restart(timeline_.latest_initial_state());
  const std::shared_ptr<const Simulation::InitialState> start = copy.start();
  Scene scene = std::move(copy).take_scene();
  scene.info.camera = camera;
  if (save_hook) save_hook(scene);
  back_up(file);
  save_scene(scene, file);
  const fs::path whole_path = fs::absolute(file).lexically_normal();
  written_.insert(whole_path);
  if (moment == SaveTime::Now) file_ = file;  // otherwise the next plain save would overwrite the saved initial state
  if (file_.empty() || fs::absolute(file_).lexically_normal() == whole_path) saved_ = start;
}

void Document::back_up(const fs::path& file) {
  std::error_code error;
  if (written_.contains(fs::absolute(file).lexically_normal()) || !fs::is_regular_file(file, error)) return;
  // The backup is copied to a temporary file and then renamed. An earlier backup then survives a full disk, and a
  // read-only one can still be replaced.
  const fs::path backup = file.string() + ".bak";
  const fs::path draft = file.parent_path() / (".mulli-" + std::to_string(::getpid()) + ".bak");
  fs::copy_file(file, draft, fs::copy_options::overwrite_existing, error);
  if (!error) fs::rename(draft, backup, error);
  if (!error) return;
  const std::string cause = error.message();
  fs::remove(draft, error);
  throw Error(file.string() + ": cannot keep the old file as " + backup.filename().string() + ": " + cause);
}

void Document::push_undo(UndoStep step) {
  const std::size_t step_bytes = 2 * snapshot_bytes(world());  // the moment itself, and time 0
  const std::size_t kept = std::clamp(kUndoBytes / step_bytes, kMinUndoSteps, kMaxUndoSteps);
  while (undo_.size() >= kept) undo_.pop_front();
  undo_.push_back(std::move(step));
  redo_.clear();
}

/// An interaction after a rewind discards the timeline's future. If that future holds edits, this pushes an undo step
/// that brings them back.
void Document::save_future_for_undo() {
  if (!timeline_.has_edits_ahead()) return;
  const std::uint64_t now = timeline_.now();
  timeline_.seek(timeline_.last_step());
  push_undo({"rewind", timeline_.moment(), selection_});
  timeline_.seek(now);
  end_gesture();
}

void Document::move_between_stacks(std::deque<UndoStep>& from, std::deque<UndoStep>& to) {
  if (from.empty()) return;
  to.push_back({from.back().label, timeline_.moment(), selection_});
  timeline_.restore(from.back().moment);
  timeline_.release_input();
  select(from.back().selection);
  from.pop_back();
  end_gesture();
}

void Document::prune_selection() {
  std::erase_if(selection_, [&](const Thing& thing) {
    return !contains(world(), thing) || thing == timeline_.simulation().tool_effector();
  });
}

}  // namespace mulli::app
