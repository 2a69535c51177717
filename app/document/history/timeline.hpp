#pragma once

#include "document/history/simulation.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace mulli::app {

/// A simulation and its recent past, stored as a keyframe every few steps and a log of actions stamped with their
/// steps. Any past step is reached by replay from a keyframe. Stepping on from there repeats the recorded run, while a
/// new action discards the future.
class Timeline {
 public:
  using Actions = std::deque<std::shared_ptr<const StampedAction>>;

  /// The state at one step, taken after that step's actions.
  struct Keyframe {
    Simulation::Checkpoint checkpoint;
    std::size_t bytes = 0;
  };

  /// The state of a timeline, as undo stores it. It refers to keyframes weakly, so that it does not count against their
  /// budget; restoring it brings back only the keyframes that still exist.
  struct State {
    Simulation::Checkpoint present;
    std::vector<std::weak_ptr<const Keyframe>> keyframes;
    Actions actions;
    std::uint64_t last_step = 0;
    VersionHandle latest_initial_state;
  };

  static constexpr float kSecondsKept = 60;
  static constexpr std::size_t kBytesKept = std::size_t{256} << 20U;

  explicit Timeline(SavedRun run, std::size_t budget = kBytesKept);
  explicit Timeline(Scene scene, std::size_t budget = kBytesKept) : Timeline(SavedRun{std::move(scene)}, budget) {}

  [[nodiscard]] const Simulation& simulation() const { return simulation_; }
  [[nodiscard]] std::uint64_t first_step() const;
  [[nodiscard]] std::uint64_t now() const { return simulation_.scene().world.step_count(); }
  [[nodiscard]] std::uint64_t last_step() const { return last_step_; }
  /// Returns a number that changes whenever a restart or a restore replaces the recorded run.
  [[nodiscard]] std::uint64_t run() const { return run_; }
  /// Returns the actions after the first keyframe, in order.
  [[nodiscard]] const Actions& actions() const { return actions_; }
  /// Returns the initial state with every edit on the timeline, including edits at steps after the current one.
  [[nodiscard]] const VersionHandle& latest_initial_state() const { return latest_initial_state_; }
  [[nodiscard]] bool has_edits_ahead() const;
  /// Returns the estimated size of the keyframes, in bytes.
  [[nodiscard]] std::size_t bytes() const;

  /// Takes one step. `stepped` is called after the step, before any recorded actions of the new step are replayed.
  /// `prepared` is as in Simulation::step.
  void step(const std::function<void()>& stepped = {}, const std::function<void()>& prepared = {});
  /// Goes to the nearest step that is still stored, and applies that step's actions.
  void seek(std::uint64_t step);
  /// Applies and records an action, as Simulation::apply does. It discards the timeline's future.
  std::vector<Thing> apply(const Action& action);

  /// Goes to time 0 with every edit. The recorded run is kept if a new run would repeat it exactly. Returns whether it
  /// was kept.
  bool restart();
  [[nodiscard]] State state() const;
  void restore(const State& state);
  /// Replaces the edits since `before`, which is a state at the current step, by one edit. If the engine refuses that
  /// edit, they stay. Earlier steps are not affected, so run() does not change.
  void amend(const State& before, const Edit& edit);
  /// Releases the grab, the tool's effector, the button and all keys. It does nothing in the past, where the recorded
  /// actions release them.
  void release_input();

 private:
  using Keyframes = std::deque<std::shared_ptr<const Keyframe>>;

  [[nodiscard]] bool wants_keyframe() const;
  void add_keyframe();
  void abandon_from(std::uint64_t step);
  void trim();
  void replay_actions();

  Simulation simulation_;
  std::size_t budget_;
  Keyframes keyframes_;
  Keyframes abandoned_;  ///< keyframes of runs that undo may bring back; they are dropped first when memory is short
  Actions actions_;
  std::uint64_t last_step_ = 0;
  std::uint64_t run_ = 0;
  VersionHandle latest_initial_state_;
};

}  // namespace mulli::app
