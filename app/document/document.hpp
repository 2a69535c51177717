#pragma once

#include "document/file_watch.hpp"
#include "document/history/timeline.hpp"
#include "document/history/undo_stack.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mulli::app {

/// The open scene, with its history, selection and file. Every change to the scene goes through edit() or interact().
class Document {
 public:
  enum class SaveTime : std::uint8_t { Now, Start };
  /// Adds state that the document does not own, such as plots, to a scene that is about to be saved.
  using SaveHook = std::function<void(Scene&)>;

  /// Replaces the display's state by the given one, and returns what it was.
  using SwapDisplay = std::function<SceneInfo(const SceneInfo&)>;
  /// A value that differs after any change that a save would keep.
  using Stamp = std::pair<VersionHandle, std::uint64_t>;

  /// Opens a scene. `file` is empty if the scene did not come from a file.
  explicit Document(SavedRun run, std::filesystem::path file = {});
  explicit Document(Scene scene, std::filesystem::path file = {})
      : Document(SavedRun{std::move(scene)}, std::move(file)) {}
  /// Makes an independent copy of a run, for replaying it.
  explicit Document(const Timeline::State& run);

  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] const Scene& scene() const { return timeline_.simulation().scene(); }
  [[nodiscard]] const World& world() const { return scene().world; }
  [[nodiscard]] const SceneInfo& info() const { return scene().info; }
  [[nodiscard]] const internal::RuleRunner& rules() const { return timeline_.simulation().rules(); }
  [[nodiscard]] const RuleEvents& rule_events() const { return timeline_.simulation().runtime().rule_events(); }
  [[nodiscard]] std::uint64_t revision() const { return timeline_.simulation().revision(); }

  /// Applies an edit and returns the things that it added. If it throws Error, nothing has changed. Consecutive edits
  /// with the same label are a gesture, such as one drag of a slider, and form one undo step until end_gesture().
  std::vector<Thing> edit(const Edit& edit);
  /// Groups all the edits that `make` applies into one undo step. If `make` throws Error, they are all rolled back.
  void edit_group(const std::string& label, const std::function<void()>& make);
  /// Makes `edit` the whole effect of the gesture in progress, as each frame of a drag does. The edit must have been
  /// computed from the scene as it was before the gesture.
  void replace_gesture(const Edit& edit);
  /// Ends the gesture in progress, so that the next edit starts a new undo step.
  void end_gesture();
  /// Rolls back the gesture in progress, if any, without making it available to redo.
  void cancel_gesture();
  /// Applies an interaction, which lasts until a restart, and returns the things that it added. Throws Error.
  std::vector<Thing> interact(const Interaction& interaction);

  /// The callbacks are those of Timeline::step.
  void step(const std::function<void()>& stepped = {}, const std::function<void()>& prepared = {});
  void seek(std::uint64_t step);
  /// Returns to time 0, keeping the edits.
  void restart();
  /// Returns whether restart() has set a run aside. It does so if the new run would differ, until the next edit.
  [[nodiscard]] bool has_last_run() const {
    return last_run_ && last_run_->latest_initial_state == timeline_.latest_initial_state();
  }
  /// Swaps the current run with the one that restart() set aside.
  void return_to_last_run();

  /// These return the label of the step that would be undone or redone, or an empty string if there is none.
  [[nodiscard]] std::string undo_label() const { return undo_.empty() ? "" : undo_.back().label; }
  [[nodiscard]] std::string redo_label() const { return redo_.empty() ? "" : redo_.back().label; }
  /// Restores the world, the timeline and the selection to their state before the last edit.
  void undo(const SwapDisplay& swap = {}) { move_between_stacks(undo_, redo_, swap); }
  void redo(const SwapDisplay& swap = {}) { move_between_stacks(redo_, undo_, swap); }
  /// Adds an undo step for a change to the display, which the document does not own. `before` is its earlier state.
  /// Consecutive changes with the same label form one step until end_gesture().
  void note_display_change(const std::string& label, SceneInfo before);

  /// Returns the selection, which never holds a stale handle or a thing that is hidden or locked.
  [[nodiscard]] const std::set<Thing>& selection() const { return selection_; }
  void select(std::set<Thing> things);
  /// Selects only this thing, as a click does. With `extend`, it toggles the thing in the selection instead.
  void pick(const Thing& thing, bool extend);
  /// These return what is in a hidden group, and what is in a hidden or a locked one.
  [[nodiscard]] const std::set<Thing>& hidden() const { return flagged().hidden; }
  [[nodiscard]] const std::set<Thing>& unselectable() const { return flagged().unselectable; }

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] std::string name() const;
  /// Returns whether there are unsaved edits.
  [[nodiscard]] bool modified() const { return timeline_.latest_initial_state() != saved_; }
  /// Marks the document as unsaved without an edit, as after a recovery.
  void mark_modified() { saved_.reset(); }
  [[nodiscard]] Stamp stamp() const { return {timeline_.latest_initial_state(), display_changes_}; }
  /// Saves the current state together with the initial one, or the initial one alone. The first time that a file is
  /// overwritten, the old one is kept as NAME.bak. Throws Error.
  void save(const std::filesystem::path& file, SaveTime moment, const CameraDef& camera,
            const SaveHook& save_hook = {});

  /// Tells the document the text that its file had when it was read.
  void watch_file(std::string_view text) { watch_ = FileWatch(file_, text); }
  FileWatch& file_watch() { return watch_; }
  /// Keeps this document although its file has changed. The next save replaces that file, and keeps it as NAME.bak.
  void overrule_file();

 private:
  struct Flagged {
    std::optional<std::uint64_t> revision;
    std::set<Thing> hidden;
    std::set<Thing> unselectable;
  };

  /// The edits of the newest undo step, while more can join them.
  struct Gesture {
    std::string label;  ///< empty if no gesture is in progress
    int edits = 0;
    std::optional<Edit> net_edit;  ///< the last edit, as long as each has overwritten the one before
  };

  [[nodiscard]] UndoStep undo_step(const std::string& label) const;
  void return_to(const UndoStep& step);
  void push_undo(UndoStep step);
  void save_future_for_undo();
  void move_between_stacks(UndoStack& from, UndoStack& to, const SwapDisplay& swap);
  [[nodiscard]] const Flagged& flagged() const;
  void prune_selection();
  void back_up(const std::filesystem::path& file);

  Timeline timeline_;
  UndoStack undo_;
  UndoStack redo_;
  std::optional<Timeline::State> last_run_;
  Gesture gesture_;
  std::string group_;            ///< the label of the edit_group() in progress, if any
  std::string display_gesture_;  ///< the label of the change to the display that is in progress, if any
  std::uint64_t display_changes_ = 0;
  std::set<Thing> selection_;
  mutable Flagged flagged_;
  std::filesystem::path file_;
  std::set<std::filesystem::path> written_;
  VersionHandle saved_;
  FileWatch watch_;
};

}  // namespace mulli::app
