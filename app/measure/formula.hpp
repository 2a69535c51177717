#pragma once

#include "measure/quantities.hpp"
#include "measure/thing_index.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace mulli::app {

/// A quantity that a formula names, such as `ball.vy`, `'stack 1'.y`, `body[3].mass` or `energy.held`.
struct Reference {
  Scope scope = Scope::Thing;
  std::string name;                  ///< of a thing, unless it has none
  std::size_t place = 0;             ///< in its list, for a thing without a name
  Thing thing;                       ///< null until it has been found
  std::string key;                   ///< empty for the thing itself, as an argument of gap()
  std::size_t begin = 0;             ///< of the thing's name in the text
  std::size_t end = 0;               ///< likewise
  std::optional<Quantity> quantity;  ///< it outlasts its thing, for a replay of the past
};

/// One operation on a stack of values.
struct Operation {
  enum class Kind : std::uint8_t { Number, Reference, Gap, Function };

  Kind kind = Kind::Number;
  double number = 0;
  std::size_t index = 0;  ///< of the reference or the function
};

/// A formula's value at one step, with what its functions of the past have to remember for the next.
struct FormulaValue {
  double value = kUnknown;
  std::vector<double> memory;
};

/// Arithmetic on a world's quantities. One that is wrong keeps its text, reads as kUnknown, and says why.
class Formula {
 public:
  Formula(std::string text, const ThingIndex& things);

  /// Call after an edit. It finds things by name, and follows one that has been renamed.
  void rebind(const ThingIndex& things);

  /// As it would be written for this world.
  [[nodiscard]] std::string text(const ThingIndex& things) const;
  /// Empty when it can be read.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// Empty unless it is plain from the quantities.
  [[nodiscard]] const std::string& unit() const { return unit_; }
  [[nodiscard]] bool uses(Scope scope) const;
  /// Null unless it is one quantity and nothing else.
  [[nodiscard]] const Reference* sole_reference() const;
  [[nodiscard]] bool is_time() const;

  /// `before` is the reading of the step before, or null at the first.
  [[nodiscard]] FormulaValue read(const FormulaContext& now, const FormulaValue* before) const;

 private:
  class Parser;

  void find_unit();

  std::string text_;
  std::vector<Reference> references_;
  std::vector<Operation> program_;  ///< in postfix order; empty when the text is no formula
  std::string problem_;
  std::string unit_;
};

/// How a formula names a thing.
std::string reference_to(const ThingIndex& things, const Thing& thing);

}  // namespace mulli::app
