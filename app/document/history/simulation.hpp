#pragma once

#include "document/edit/action.hpp"
#include "document/history/initial_state_sync.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace mulli::app {

/// A scene now, and the same scene at time 0. An edit goes to both, so a restart keeps it.
class Simulation {
 public:
  struct InitialState {
    Snapshot world;
    SceneInfo info;
  };

  /// What a simulation holds besides the present scene.
  struct Context {
    std::shared_ptr<const InitialState> start;
    InitialHandles initial_handles;
    bool interacted = false;  ///< since time 0
    Runtime runtime;
    std::optional<Thing> tool_effector;
  };

  /// The whole simulation at one moment.
  struct Checkpoint {
    std::uint64_t step = 0;
    Snapshot world;
    SceneInfo info;
    Context context;
  };

  explicit Simulation(Scene scene);
  explicit Simulation(const Checkpoint& checkpoint);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Runtime& runtime() const { return context_.runtime; }
  [[nodiscard]] const std::optional<Thing>& tool_effector() const { return context_.tool_effector; }
  /// Each edit makes a new one.
  [[nodiscard]] const std::shared_ptr<const InitialState>& start() const { return context_.start; }
  /// Grows whenever the scene changes other than by a step or a grab.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  void step();
  /// Returns the things it added. An action that throws Error changes nothing.
  std::vector<Thing> apply(const Action& action);
  void restart(const std::shared_ptr<const InitialState>& start);

  [[nodiscard]] Checkpoint checkpoint() const;
  void restore(const Checkpoint& checkpoint);

  /// Gives up the scene as a file should hold it: with no key held, and nothing in the hand.
  Scene take_scene() &&;

 private:
  std::vector<Thing> edit(const Edit& edit);
  std::vector<Thing> interact(const Interaction& interaction);
  Thing spawn(const Definition& definition);
  void set_tool_effector(const Definition& definition);
  void remove_tool_effector();
  void cut(const Cut& cut);
  void press(KeySet keys);

  Scene scene_;
  Context context_;
  std::uint64_t revision_ = 0;
};

}  // namespace mulli::app
