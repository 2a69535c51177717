#pragma once

// Rules as a person reads and types them: sentences, and the completion of names.

#include "measure/formula.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::app {

/// Returns a sentence such as "When ball.y < 0, set hits to hits + 1 and remove ball."
std::string rule_sentence(const RuleDef& rule);

/// What a text field of a rule holds.
enum class TextKind : std::uint8_t {
  Formula,
  Target,  ///< a variable, or a field to set
  Name,    ///< of a thing or a part, with no quotes
};

/// A text to put in place of the one that ends at the cursor.
struct Completion {
  std::size_t replaces = 0;  ///< bytes
  std::string text;
  std::string note;  ///< such as its unit or its arguments
};

/// Returns the ways to complete the name that `typed`, the text before the cursor, ends with.
std::vector<Completion> completions(const Scene& scene, TextKind kind, std::string_view typed);
/// Returns how a thing's name is inserted after `typed`: with a point, unless the thing itself is an argument there.
Completion name_insertion(const std::string& name, TextKind kind, std::string_view typed);

}  // namespace mulli::app
