#pragma once

#include "document/history/simulation.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace mulli::app {

/// A simulation and its recent past: a keyframe every few steps, and each action stamped with its step.
/// Any step of that past is reached by replay. Stepping on from there repeats the run; an action starts a new one.
class Timeline {
 public:
  using Actions = std::deque<std::shared_ptr<const StampedAction>>;

  /// From after the actions of its step.
  struct Keyframe {
    Simulation::Checkpoint checkpoint;
    std::size_t bytes = 0;
  };

  /// All that a timeline can return to. It keeps no keyframe alive, so the past is whatever the budget has spared.
  struct State {
    Simulation::Checkpoint present;
    std::vector<std::weak_ptr<const Keyframe>> keyframes;
    Actions actions;
    std::uint64_t last_step = 0;
    std::shared_ptr<const Simulation::InitialState> latest_initial_state;
  };

  static constexpr float kSecondsKept = 60;
  static constexpr std::size_t kBytesKept = std::size_t{256} << 20U;

  explicit Timeline(Scene scene, std::size_t budget = kBytesKept);

  [[nodiscard]] const Simulation& simulation() const { return simulation_; }
  [[nodiscard]] std::uint64_t first_step() const;
  [[nodiscard]] std::uint64_t now() const { return simulation_.scene().world.step_count(); }
  [[nodiscard]] std::uint64_t last_step() const { return last_step_; }
  /// Changes whenever the past is traded for another.
  [[nodiscard]] std::uint64_t run() const { return run_; }
  /// After the first step, in order.
  [[nodiscard]] const Actions& actions() const { return actions_; }
  /// Time 0 with every edit, even those that lie ahead.
  [[nodiscard]] const std::shared_ptr<const Simulation::InitialState>& latest_initial_state() const {
    return latest_initial_state_;
  }
  [[nodiscard]] bool has_edits_ahead() const;
  /// What the keyframes take, by estimate.
  [[nodiscard]] std::size_t bytes() const;

  /// `stepped` sees the world before the actions that a replay has for the new step.
  void step(const std::function<void()>& stepped = {});
  /// To the nearest step that is still held, with the actions of that step applied.
  void seek(std::uint64_t step);
  /// As Simulation::apply. What lay ahead is forgotten.
  std::vector<Thing> apply(const Action& action);

  /// To time 0 with every edit. The run stays when it would only repeat itself; returns whether it does.
  bool restart();
  [[nodiscard]] State moment() const;
  void restore(const State& moment);
  /// Releases any thing or key that is held, unless its release lies ahead.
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
  Keyframes abandoned_;  ///< of runs that undo may bring back; they go first when room is short
  Actions actions_;
  std::uint64_t last_step_ = 0;
  std::uint64_t run_ = 0;
  std::shared_ptr<const Simulation::InitialState> latest_initial_state_;
};

}  // namespace mulli::app
