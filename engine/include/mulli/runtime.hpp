#pragma once

// What acts on a scene between steps, and what reads it. The sandbox and `mulli run` use this same code, so a scene
// gives the same results in all of them.

#include <mulli/energy.hpp>
#include <mulli/scene.hpp>

#include <bitset>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mulli {

/// A set of keys, indexed by ControlKey.
using KeySet = std::bitset<64>;

/// Returns the key that a scene file calls by this word, such as "left" or "w". Throws Error for any other word.
ControlKey control_key_named(std::string_view word);

/// Tracks which keys are held, and applies a scene's controls to its world. Use one Runtime with one scene.
///
/// An active control overrides fields of a joint, cable, thruster or emitter, or the world's gravity. The runtime
/// remembers the scene's own values and puts them back when the control stops. It is a plain value: to rewind a scene,
/// keep a copy of the runtime with each Snapshot, and restore both.
class Runtime {
 public:
  /// These only record the keys. The controls act at the next step() or apply().
  void press(ControlKey key);
  void release(ControlKey key);
  void set_keys(KeySet keys);

  [[nodiscard]] KeySet keys() const { return held_; }
  /// Returns whether a control's key is held or, for a toggle, has been pressed an odd number of times.
  [[nodiscard]] bool is_active(const ControlDef& control) const;

  /// Applies the controls, makes their characters walk, and then steps the world.
  void step(Scene& scene);
  /// Applies the controls without stepping, and returns whether that changed the world. If several active controls
  /// set the same field, the last in the list wins; tilts add up. Controls of removed things are skipped.
  bool apply(Scene& scene);
  /// Puts the scene's own values back until the next step() or apply(). Call it before saving the scene, and before
  /// changing a thing that a control may be overriding.
  void suspend(Scene& scene);

 private:
  /// The fields of a joint that a control can override.
  struct JointDrive {
    float motor_speed = 0;        ///< rad/s or m/s
    float motor_force = 0;        ///< N·m or N
    float rest = 0;               ///< rad or m
    std::optional<float> target;  ///< rad or m
    float steer = 0;              ///< rad
    float brake = 0;              ///< N·m
  };
  using Controls = std::vector<const ControlDef*>;

  [[nodiscard]] Controls active_controls(const Scene& scene) const;
  bool override_with(World& world, const Controls& active);
  bool drive_joints(World& world, const Controls& active);
  bool run_winches(World& world, const Controls& active);
  bool tilt_gravity(World& world, const Controls& active);

  KeySet held_;
  KeySet toggled_;  ///< the keys that have been pressed an odd number of times
  // These hold the scene's own values of whatever is overridden now.
  std::map<JointId, JointDrive> own_drives_;
  std::map<LinkId, float> own_winch_speeds_;  ///< m/s
  std::map<ThrusterId, bool> own_thrusters_;
  std::map<EmitterId, bool> own_emitters_;
  std::optional<glm::vec3> own_gravity_;  ///< m/s²
};

/// A compiled formula over the quantities of a world, such as "ball.y - 1" or "period(bob.x)".
///
/// Functions such as mean() and period() keep state from step to step. A copy of a formula has its own copy of that
/// state, so a formula can be rewound together with a Snapshot.
class Formula {
 public:
  /// Compiles the text and resolves its names to handles in `world`. Throws Error with the cause if it is invalid.
  Formula(const std::string& text, const World& world);

  /// Returns the value in SI units, or NaN if it is undefined or a thing has been removed. A formula that uses the
  /// past must be evaluated after every step; evaluating it again in the same step does not count that step twice.
  /// The `energy` quantities are read from the given account, and are NaN without one.
  double evaluate(const World& world, const EnergyAccount* energy = nullptr);
  /// Returns the result's unit, such as "m/s", or an empty string if it has none or it cannot be inferred.
  [[nodiscard]] const std::string& unit() const;

 private:
  struct Program;
  struct History;
  std::shared_ptr<const Program> program_;
  std::shared_ptr<const History> history_;  ///< null before the first evaluation
};

}  // namespace mulli
