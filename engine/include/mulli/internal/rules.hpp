#pragma once

// Checking, describing and rewriting rules, for the file format and for editors.

#include <mulli/internal/compiled_formula.hpp>

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::internal {

inline constexpr std::size_t kMostRules = 10'000;  ///< and as many variables
inline constexpr std::size_t kMostParts = 100;
/// The most that rules may have added to a world at one time, in the units of the manual: a simple thing counts 1.
inline constexpr double kSpawnCap = 10'000;

/// The words of a file, in the order of RuleTrigger, ActionType and Outcome.
inline constexpr std::array<std::string_view, 2> kTriggerWords{"when", "while"};
inline constexpr std::array<std::string_view, 10> kActionWords{"set",  "spawn",   "remove", "clear", "break",
                                                               "push", "message", "pause",  "win",   "lose"};
inline constexpr std::array<std::string_view, 3> kOutcomeWords{"none", "won", "lost"};
/// What the box of a challenge can offer besides parts.
inline constexpr std::array<std::string_view, 6> kConnectorWords{"spring", "rod", "cable", "hinge", "slider", "weld"};

/// Whether an action's `target` is the name of a thing, or for a spawn of a part.
inline bool names_thing(ActionType type) { return type >= ActionType::Spawn && type <= ActionType::Push; }
inline bool has_text(ActionType type) { return type >= ActionType::Message && type != ActionType::Pause; }
/// Returns the file's key for an action's `vector`, or an empty string if it has none.
inline std::string_view vector_key(ActionType type) {
  return type == ActionType::Spawn ? "at" : type == ActionType::Push ? "impulse" : "";
}

/// Returns the fields of a variable, except its name.
std::vector<Field> variable_fields(VariableDef& def);

/// One text of a rule.
struct RulePlace {
  enum class Slot : std::uint8_t { Condition, Target, Formula, Text, Vector, Velocity };

  Slot slot = Slot::Condition;
  std::size_t action = 0;
  std::size_t component = 0;  ///< of a vector

  friend bool operator==(const RulePlace&, const RulePlace&) = default;
};

struct RuleProblem {
  RulePlace place;
  std::string message;  ///< the column, the cause and, where there is one, a suggestion
};

/// Returns the first mistake in a rule, enabled or not. `things` must have been made with a scene's info.
std::optional<RuleProblem> check_rule(const RuleDef& rule, const ThingIndex& things);

/// Each throws Error for what a file may not hold.
void check_variable(const VariableDef& variable);
void check_variables(const std::vector<VariableDef>& variables);
void check_parts(const std::vector<PartDef>& parts);
void check_challenge(const ChallengeDef& challenge, const std::vector<PartDef>& parts);

/// Loads a part, within limits that are far below those of a scene. Throws as load_scene does.
Scene load_part(const SceneSource& source);

/// Returns a rule with the names of its things and variables replaced. A spawn of one of `parts` is left as it is.
RuleDef renamed(RuleDef rule, const Rename& rename, const std::vector<PartDef>& parts);

/// Returns the index of a variable, or throws Error with a suggestion.
std::size_t variable_index(const SceneInfo& info, std::string_view name);
/// Makes the state that was saved with a scene, if any, take a variable's starting value in place of its own.
void forget_saved_value(SceneInfo& info, std::string_view variable);

}  // namespace mulli::internal
