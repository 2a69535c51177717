#pragma once

#include "document/simulation.hpp"

#include <cstdint>
#include <deque>
#include <vector>

namespace mulli::app {

/// A simulation and its recent past: a checkpoint every few steps, and each action stamped with its step.
/// Any step of that past is reached by replay. Stepping on from there repeats the run; an action starts a new one.
class Timeline {
 public:
  explicit Timeline(Scene scene);

  [[nodiscard]] const Simulation& simulation() const { return simulation_; }
  [[nodiscard]] std::uint64_t first_step() const { return checkpoints_.front().step; }
  [[nodiscard]] std::uint64_t now() const { return simulation_.scene().world.step_count(); }
  [[nodiscard]] std::uint64_t last_step() const { return last_step_; }
  [[nodiscard]] bool has_edits_ahead() const;

  void step();
  /// To the nearest step that is still held, with the actions of that step applied.
  void seek(std::uint64_t step);
  /// As Simulation::apply. What lay ahead is forgotten.
  std::vector<Thing> apply(const Action& action);

  /// Both forget the past.
  void restart();
  void restore(const Simulation::Checkpoint& checkpoint);

 private:
  void forget_all();
  void let_go();
  void replay_actions();
  void add_checkpoint();

  Simulation simulation_;
  std::deque<Simulation::Checkpoint> checkpoints_;  ///< each from before the actions of its step
  std::deque<StampedAction> actions_;
  std::uint64_t last_step_ = 0;
};

}  // namespace mulli::app
