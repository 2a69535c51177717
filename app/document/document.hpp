#pragma once

#include "document/history/timeline.hpp"

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mulli::app {

/// The open scene, with its history, selection and file. Every change to the scene goes through edit() or play().
class Document {
 public:
  enum class SaveTime : std::uint8_t { Now, Start };
  /// Adds to a scene, as it is saved, what is not the document's to keep.
  using SaveHook = std::function<void(Scene&)>;

  /// `file` is empty when the scene did not come from one.
  explicit Document(Scene scene, std::filesystem::path file = {});

  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] const Scene& scene() const { return timeline_.simulation().scene(); }
  [[nodiscard]] const World& world() const { return scene().world; }
  [[nodiscard]] const SceneInfo& info() const { return scene().info; }
  [[nodiscard]] std::uint64_t revision() const { return timeline_.simulation().revision(); }

  /// Returns the things it added. Throws Error, and then changes nothing.
  /// Edits of one kind are a single undo step until end_gesture(), as in one drag of a slider.
  std::vector<Thing> edit(const Edit& edit);
  /// Makes one undo step of all the edits that `make` makes. When it throws Error, none of them stays.
  void edit_group(const std::string& label, const std::function<void()>& make);
  void end_gesture() { gesture_.clear(); }
  /// Takes back the gesture in progress, if any, and leaves nothing to redo.
  void cancel_gesture();
  /// Returns the things it added. Throws Error.
  std::vector<Thing> interact(const Interaction& interact);

  void step(const std::function<void()>& stepped = {});
  void seek(std::uint64_t step);
  /// To time 0, with the edits kept.
  void restart();
  /// A restart that would not repeat the run puts it aside, until the next edit.
  [[nodiscard]] bool has_last_run() const {
    return last_run_ && last_run_->latest_initial_state == timeline_.latest_initial_state();
  }
  /// Trades the present run for that one.
  void return_to_last_run();

  /// What would be undone or redone; empty when nothing would.
  [[nodiscard]] std::string undo_label() const { return undo_.empty() ? "" : undo_.back().label; }
  [[nodiscard]] std::string redo_label() const { return redo_.empty() ? "" : redo_.back().label; }
  /// Returns the whole world, the timeline and the selection to the moment before the last edit.
  void undo() { move_between_stacks(undo_, redo_); }
  void redo() { move_between_stacks(redo_, undo_); }

  /// Holds only things that exist.
  [[nodiscard]] const std::set<Thing>& selection() const { return selection_; }
  void select(std::set<Thing> things);
  /// As a click does: the thing alone, or with `extend` in or out of the selection.
  void pick(const Thing& thing, bool extend);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] std::string name() const;
  /// Whether there are edits that its file, or any file if it has none, does not hold.
  [[nodiscard]] bool modified() const { return timeline_.latest_initial_state() != saved_; }
  /// For a scene that was recovered, or whose plots have changed.
  void mark_modified() { saved_.reset(); }
  /// The first time that a file is overwritten, the old one is kept as NAME.bak. Throws Error.
  void save(const std::filesystem::path& file, SaveTime moment, const CameraDef& camera,
            const SaveHook& save_hook = {});

 private:
  struct UndoStep {
    std::string label;
    Timeline::State moment;
    std::set<Thing> selection;
  };

  void push_undo(UndoStep step);
  void save_future_for_undo();
  void move_between_stacks(std::deque<UndoStep>& from, std::deque<UndoStep>& to);
  void prune_selection();
  void back_up(const std::filesystem::path& file);

  Timeline timeline_;
  std::deque<UndoStep> undo_;
  std::deque<UndoStep> redo_;
  std::optional<Timeline::State> last_run_;
  std::string gesture_;
  std::string group_;  ///< the label of the edits that are being made together
  std::set<Thing> selection_;
  std::filesystem::path file_;
  std::set<std::filesystem::path> written_;
  std::shared_ptr<const Simulation::InitialState> saved_;
};

}  // namespace mulli::app
