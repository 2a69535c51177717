#include "document/document.hpp"

#include "document/edit/edits.hpp"
#include "document/edit/groups.hpp"
#include "document/edit/things.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

/// A gesture with at least this many edits is merged into one when it ends. Merging costs a copy of the world, which is
/// not worth it for a shorter gesture.
constexpr int kMinEditsToMerge = 8;

}  // namespace

Document::Document(SavedRun run, fs::path file)
    : timeline_(std::move(run)), file_(std::move(file)), saved_(timeline_.simulation().initial_state()) {}

Document::Document(const Timeline::State& run) : timeline_(Scene()) { timeline_.restore(run); }

std::vector<Thing> Document::edit(const Edit& edit) {
  const std::string label = group_.empty() ? describe(edit) : group_;
  std::optional<UndoStep> before;
  if (label != gesture_.label) {
    end_gesture();
    before = undo_step(label);
  }
  std::vector<Thing> added;
  try {
    added = timeline_.apply(edit);
  } catch (const Error&) {
    if (before) timeline_.restore(before->timeline);  // brings back the future that apply() discarded
    throw;
  }
  const bool is_net = before || (gesture_.net_edit && overwrites(edit, *gesture_.net_edit));
  gesture_ = {label, gesture_.edits + 1, is_net ? std::optional(edit) : std::nullopt};
  if (before) push_undo(std::move(*before));
  prune_selection();
  return added;
}

void Document::replace_gesture(const Edit& edit) {
  if (!gesture_.net_edit || !overwrites(edit, *gesture_.net_edit)) cancel_gesture();
  this->edit(edit);
}

// A drag makes an edit in every frame, so each long drag would leave its own snapshot in the history. Where only the
// last edit matters, this rolls the gesture back and applies that edit alone. Merely dropping the others from the log
// would not do, because a replay has to give exactly the state on screen, including handles and rounding.
void Document::end_gesture() {
  display_gesture_.clear();
  const Gesture ended = std::exchange(gesture_, {});
  if (!ended.net_edit || ended.edits < kMinEditsToMerge) return;
  timeline_.amend(undo_.back().timeline, *ended.net_edit);
  prune_selection();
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
  if (gesture_.label.empty()) return;
  return_to(undo_.back());
  undo_.pop_back();
}

std::vector<Thing> Document::interact(const Interaction& interaction) {
  gesture_.net_edit.reset();  // merging the gesture would roll this interaction back
  save_future_for_undo();
  std::vector<Thing> added = timeline_.apply(interaction);
  prune_selection();
  return added;
}

void Document::step(const std::function<void()>& stepped, const std::function<void()>& prepared) {
  gesture_.net_edit.reset();  // merging the gesture would roll this step back
  timeline_.step(stepped, prepared);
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
  Timeline::State run = timeline_.state();
  if (!timeline_.restart() && had_run) last_run_ = std::move(run);
  prune_selection();
}

void Document::return_to_last_run() {
  if (!has_last_run()) return;
  end_gesture();
  timeline_.restore(std::exchange(last_run_.value(), timeline_.state()));
  timeline_.release_input();
  prune_selection();
}

void Document::note_display_change(const std::string& label, SceneInfo before) {
  mark_modified();
  ++display_changes_;
  if (label == display_gesture_) return;
  end_gesture();
  display_gesture_ = label;
  UndoStep step = undo_step(label);
  step.display = std::move(before);
  push_undo(std::move(step));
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
  const VersionHandle start = copy.initial_state();
  SavedRun run = std::move(copy).take_run();
  run.moment.info.camera = camera;
  if (save_hook) save_hook(run.moment);
  back_up(file);
  const std::string text = internal::save_run(run, file);
  const fs::path whole_path = fs::absolute(file).lexically_normal();
  written_.insert(whole_path);
  if (moment == SaveTime::Now) file_ = file;  // otherwise the next plain save would overwrite the saved initial state
  if (!file_.empty() && fs::absolute(file_).lexically_normal() != whole_path) return;
  saved_ = start;
  watch_file(text);
}

void Document::overrule_file() {
  watch_.accept();
  written_.erase(fs::absolute(file_).lexically_normal());
  mark_modified();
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

UndoStep Document::undo_step(const std::string& label) const {
  return {label, timeline_.state(), {selection_.begin(), selection_.end()}};
}

void Document::return_to(const UndoStep& step) {
  gesture_ = {};
  timeline_.restore(step.timeline);
  select({step.selection.begin(), step.selection.end()});
}

void Document::push_undo(UndoStep step) {
  undo_.push_back(std::move(step));
  trim_undo_stack(undo_);
  redo_.clear();
}

/// An interaction after a rewind discards the timeline's future. If that future holds edits, this pushes an undo step
/// that brings them back.
void Document::save_future_for_undo() {
  if (!timeline_.has_edits_ahead()) return;
  end_gesture();
  const std::uint64_t now = timeline_.now();
  timeline_.seek(timeline_.last_step());
  push_undo(undo_step("rewind"));
  timeline_.seek(now);
}

void Document::move_between_stacks(UndoStack& from, UndoStack& to, const SwapDisplay& swap) {
  if (from.empty()) return;
  end_gesture();
  to.push_back(undo_step(from.back().label));
  const UndoStep step = std::move(from.back());
  from.pop_back();
  if (step.display) {
    to.back().display = swap(*step.display);
    ++display_changes_;
    return mark_modified();
  }
  return_to(step);
  timeline_.release_input();
  prune_selection();
}

const Document::Flagged& Document::flagged() const {
  if (std::exchange(flagged_.revision, revision()) == revision()) return flagged_;
  flagged_.hidden = all_in_groups(scene(), &GroupDef::hidden);
  flagged_.unselectable = all_in_groups(scene(), &GroupDef::locked);
  flagged_.unselectable.insert(flagged_.hidden.begin(), flagged_.hidden.end());
  return flagged_;
}

void Document::prune_selection() {
  std::erase_if(selection_, [&](const Thing& thing) {
    return !contains(world(), thing) || unselectable().contains(thing) ||
           thing == timeline_.simulation().tool_effector();
  });
}

}  // namespace mulli::app
