#pragma once

#include "document/action.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace mulli::app {

/// A scene now, and the same scene at time 0. An edit goes to both, so a restart keeps it.
class Simulation {
 public:
  struct Start {
    Snapshot world;
    SceneInfo info;
  };

  /// What a simulation holds besides the present scene.
  struct Context {
    std::shared_ptr<const Start> start;
    /// The handle at time 0 of each thing that has another one now, as when a joint took a broken one's slot.
    std::map<Thing, Thing> start_handles;
    HeldKeys keys;
    std::map<JointId, JointDef> undriven;  ///< the joints that held keys drive, as they were before
    std::optional<glm::vec3> untilted;     ///< gravity, likewise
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
  [[nodiscard]] HeldKeys keys() const { return context_.keys; }
  /// Each edit makes a new one.
  [[nodiscard]] const std::shared_ptr<const Start>& start() const { return context_.start; }
  /// Grows whenever the scene changes other than by a step or by play.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  void step() { scene_.world.step(); }
  /// Returns the things it added. An edit that throws Error changes nothing.
  std::vector<Thing> apply(const Action& action);
  void restart();

  [[nodiscard]] Checkpoint checkpoint() const;
  void restore(const Checkpoint& checkpoint);

  /// Gives up the scene as a file should hold it: with no key held.
  Scene take_scene() &&;

 private:
  std::vector<Thing> edit(const Edit& edit);
  void edit_start(Edit edit, const std::vector<Thing>& added);
  void play(const Play& play);
  void hold(HeldKeys keys);
  void drive(const ControlDef& control);
  void tilt(const glm::vec3& turn);

  Scene scene_;
  Context context_;
  std::uint64_t revision_ = 0;
};

/// A scene of its own, made from a snapshot.
Scene copy_scene(const Snapshot& world, const SceneInfo& info);

}  // namespace mulli::app
