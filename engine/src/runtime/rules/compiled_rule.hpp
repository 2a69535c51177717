#pragma once

#include "runtime/rules/field_setter.hpp"
#include "runtime/rules/prototype.hpp"

#include <mulli/internal/rules.hpp>

#include <map>
#include <memory>

namespace mulli::internal {

struct RuleFormula {
  CompiledFormula formula;
  std::size_t memory = 0;  ///< where its memory begins in that of the rule
};

struct CompiledAction {
  ActionType type = ActionType::Set;
  std::optional<std::size_t> variable;  ///< that it sets
  /// Those of a set, of a vector and then a velocity, or of the placeholders in a text.
  std::vector<RuleFormula> formulas;
  std::optional<FieldSetter> setter;
  Thing thing;  ///< null if it names none, or one that the run has removed
  std::shared_ptr<const Prototype> part;
  std::vector<std::string> literals;  ///< the pieces of a text around its placeholders
};

struct CompiledRule {
  std::optional<RuleFormula> condition;  ///< unset if the rule is not enabled or has a mistake
  RuleTrigger trigger = RuleTrigger::When;
  std::vector<CompiledAction> actions;
  std::size_t memory_size = 0;
  std::string problem;

  template <class Visit>
  void each_formula(const Visit& visit) const {
    if (condition) visit(*condition);
    for (const CompiledAction& action : actions) {
      for (const RuleFormula& formula : action.formulas) visit(formula);
    }
  }
};

struct CompiledRules {
  /// A rule with a mistake is kept, with its problem.
  CompiledRules(const std::vector<RuleDef>& defs, const ThingIndex& things);

  std::vector<CompiledRule> rules;
  std::map<std::string, Thing> named;  ///< each thing that a rule names
  std::vector<PartDef> parts;          ///< as they were compiled
  std::bitset<64> keys;
};

/// A text with formulas in braces: `literals` has one more item than `formulas`. "{{" stands for a brace.
struct MessageText {
  explicit MessageText(const std::string& text);

  std::vector<std::string> literals{""};
  std::vector<std::pair<std::size_t, std::size_t>> formulas;  ///< the offset and the length of each
};

}  // namespace mulli::internal
