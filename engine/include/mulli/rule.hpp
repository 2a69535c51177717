#pragma once

// The variables and rules of a scene. A Runtime, from <mulli/runtime.hpp>, runs them.

#include <mulli/math.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace mulli {

/// How a window shows a variable over the scene. A button makes it 1 while it is pressed, and 0 when it is let go.
enum class VariableWidget : std::uint8_t { None, Readout, Slider, Button };

/// A number that formulas read and rules set.
struct VariableDef {
  std::string name;  ///< one word that does not begin with a digit
  double value = 0;  ///< at the start of a run
  VariableWidget show = VariableWidget::None;
  Range range{0, 1};  ///< of a slider
  std::string unit;   ///< only for display

  friend bool operator==(const VariableDef&, const VariableDef&) = default;
};

enum class ActionType : std::uint8_t {
  Set,      ///< gives `target`, a variable or THING.KEY, the value of `formula`
  Spawn,    ///< adds a copy of the part or the thing `target` at `vector`, with `velocity` if that is given
  Remove,   ///< removes the thing `target`
  Clear,    ///< removes the moving bodies and particles whose centres are inside the body `target`
  Break,    ///< removes the joint, link or gear `target`
  Push,     ///< gives the body, particle or aggregate `target` the impulse `vector`, through its centre of mass
  Message,  ///< shows `text`
  Pause,    ///< asks a window to pause
  Win,      ///< settles the outcome, unless it is settled, and shows `text`
  Lose,
};

/// One thing that a rule does. Its type says which of the other fields are read.
struct ActionDef {
  ActionType type = ActionType::Set;
  std::string target;
  std::string formula;
  std::string text;                   ///< a formula in { } is replaced by its value
  std::vector<std::string> vector;    ///< three formulas, in world axes; m or N·s
  std::vector<std::string> velocity;  ///< none or three formulas, in world axes; m/s

  friend bool operator==(const ActionDef&, const ActionDef&) = default;
};

enum class RuleTrigger : std::uint8_t {
  When,   ///< acts once each time that the condition becomes true
  While,  ///< acts before every step at which the condition is true
};

struct RuleDef {
  RuleTrigger trigger = RuleTrigger::When;
  std::string condition;           ///< a formula, which is true when it is above 0
  std::vector<ActionDef> actions;  ///< are done in order
  bool enabled = true;

  friend bool operator==(const RuleDef&, const RuleDef&) = default;
};

/// A small scene that a rule can spawn, or a challenge can offer.
struct PartDef {
  std::string name;
  std::string text;  ///< as write_scene gives it

  friend bool operator==(const PartDef&, const PartDef&) = default;
};

enum class Outcome : std::uint8_t { None, Won, Lost };

/// How far the rules of a scene have got. Only the engine reads it.
struct RuleState;

}  // namespace mulli
