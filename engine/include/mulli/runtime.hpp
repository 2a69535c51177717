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

/// What a scene's rules did before one step.
struct RuleEvents {
  std::vector<std::string> messages;  ///< one that a rule keeps showing is listed only when it changes
  std::vector<std::string> warnings;  ///< a rule has a mistake or has switched itself off, or spawning is at its cap
  std::vector<Thing> spawned;
  bool pause = false;
  bool moved = false;      ///< whether they changed the world at all
  bool redefined = false;  ///< whether they did more than drive motors and move what can move
};

class Runtime;
namespace internal {
class RuleRunner;
struct FormulaContext;
const RuleRunner* runner_of(const Runtime& runtime);
}  // namespace internal

/// Tracks which keys are held, and applies a scene's rules and controls to its world. Use one Runtime with one scene.
///
/// An active control overrides fields of a joint, cable, thruster or emitter, or the world's gravity. The runtime
/// remembers the scene's own values and puts them back when the control stops. It also holds the variables and the rest
/// of the rules' state. It is a plain value: to rewind a scene, keep a copy of the runtime with each Snapshot, and
/// restore both.
class Runtime {
 public:
  /// These only record the keys. The controls act at the next step() or apply().
  void press(ControlKey key);
  void release(ControlKey key);
  void set_keys(KeySet keys);

  [[nodiscard]] KeySet keys() const { return held_; }
  /// Returns whether a control's key is held or, for a toggle, has been pressed an odd number of times.
  [[nodiscard]] bool is_active(const ControlDef& control) const;

  /// Runs the rules, applies the controls, makes their characters walk, and then steps the world.
  void step(Scene& scene);
  /// Applies the controls without stepping, and returns whether that changed the world. If several active controls
  /// set the same field, the last in the list wins; tilts add up. Controls of removed things are skipped.
  bool apply(Scene& scene);
  /// Puts the scene's own values back until the next step() or apply(), and stores the rules' state in the scene. Call
  /// it before saving the scene, before changing a thing that a control may be overriding, and before changing a rule,
  /// a variable's definition or the name of a thing. Rules are compiled again only after it, or if a list has grown or
  /// shrunk.
  void suspend(Scene& scene);

  /// Runs the rules for the coming step now, so that step() will not. A caller that keeps an energy account needs that,
  /// because what rules change is an edit. A mistake in a rule is a warning, and never throws.
  const RuleEvents& run_rules(Scene& scene);
  /// Returns what the rules did when they last ran.
  [[nodiscard]] const RuleEvents& rule_events() const { return rule_events_; }
  [[nodiscard]] Outcome outcome(const Scene& scene) const;
  /// These read and write the present value of a variable. They throw Error if the scene has none of that name, or if
  /// the value is not finite.
  [[nodiscard]] double variable(const Scene& scene, std::string_view name) const;
  void set_variable(const Scene& scene, std::string_view name, double value);

 private:
  friend const internal::RuleRunner* internal::runner_of(const Runtime& runtime);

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
  internal::RuleRunner& own_runner(const Scene& scene);
  void adopt_own_value(const World& world, const std::optional<Thing>& thing, std::string_view key);

  KeySet held_;
  KeySet toggled_;  ///< the keys that have been pressed an odd number of times
  // These hold the scene's own values of whatever is overridden now.
  std::map<JointId, JointDrive> own_drives_;
  std::map<LinkId, float> own_winch_speeds_;  ///< m/s
  std::map<ThrusterId, bool> own_thrusters_;
  std::map<EmitterId, bool> own_emitters_;
  std::optional<glm::vec3> own_gravity_;  ///< m/s²

  std::shared_ptr<internal::RuleRunner> runner_;  ///< copies of the runtime share it until one of them changes it
  RuleEvents rule_events_;
  bool rules_have_run_ = false;  ///< for the coming step
};

/// A compiled formula over the quantities of a world, such as "ball.y - 1" or "period(bob.x)".
///
/// Functions such as mean() and period() keep state from step to step. A copy of a formula has its own copy of that
/// state, so a formula can be rewound together with a Snapshot.
class Formula {
 public:
  /// Compiles the text and resolves its names to handles in `world`. Throws Error with the cause if it is invalid.
  Formula(const std::string& text, const World& world);
  /// Such a formula may also name the scene's variables. Its errors have a column and a suggestion.
  Formula(const std::string& text, const Scene& scene);

  /// Returns the value in SI units, or NaN if it is undefined or a thing has been removed. A formula that uses the
  /// past must be evaluated after every step; evaluating it again in the same step does not count that step twice.
  /// The `energy` quantities are read from the given account, and are NaN without one.
  double evaluate(const World& world, const EnergyAccount* energy = nullptr);
  /// Also reads the variables, the held keys and the outcome.
  double evaluate(const Scene& scene, const Runtime& runtime, const EnergyAccount* energy = nullptr);
  /// Returns the result's unit, such as "m/s", or an empty string if it has none or it cannot be inferred.
  [[nodiscard]] const std::string& unit() const;

 private:
  struct Program;
  struct History;

  double advance(internal::FormulaContext now);

  std::shared_ptr<const Program> program_;
  std::shared_ptr<const History> history_;  ///< null before the first evaluation
};

}  // namespace mulli
