#pragma once

// The state of a rule that is being written, which the Rules tab shares with the inspector and the viewport.

#include "measure/rule_text.hpp"

#include <mulli/internal/rules.hpp>

#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A rule in the form. It reaches the scene only when it is done, so that half a formula never acts.
struct RuleDraft {
  RuleDef rule;
  std::optional<RuleDef> original;           ///< the scene's rule that it will replace, if any
  std::size_t index = 0;                     ///< where that stood in the list
  std::optional<internal::RulePlace> focus;  ///< the text field that is to get the keyboard
};

/// The text field of a rule that has the keyboard. There is at most one.
struct FormulaEntry {
  unsigned id = 0;       ///< ImGui's id of the field
  bool active = false;   ///< whether it had the keyboard in the last frame
  bool refocus = false;  ///< whether it is to get the keyboard back, after a click elsewhere
  bool tabbed = false;   ///< whether Tab had nothing to complete, and so moves on to the next field
  TextKind kind = TextKind::Formula;
  std::string typed;                       ///< the text before the cursor
  std::optional<Completion> insertion;     ///< is still to be put in
  std::optional<std::string> offered_for;  ///< the value of `typed` that `offered` belongs to
  std::vector<Completion> offered;
  std::size_t chosen = 0;  ///< the one of those that Tab takes
};

}  // namespace mulli::app
