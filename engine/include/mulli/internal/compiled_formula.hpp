#pragma once

#include <mulli/internal/quantities.hpp>
#include <mulli/internal/thing_index.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace mulli::internal {

/// A formula's reference to a quantity, such as `ball.vy`, `'stack 1'.y`, `body[3].mass` or `energy.held`.
struct Reference {
  Scope scope = Scope::Thing;
  std::string name;                  ///< the thing's name; empty if it has none
  std::size_t place = 0;             ///< the index in its list, for a thing without a name
  Thing thing;                       ///< null until the reference is resolved
  std::string key;                   ///< empty if the thing itself is meant, as an argument of gap()
  std::size_t begin = 0;             ///< the offset in the text where the thing's name begins
  std::size_t end = 0;               ///< the offset where it ends
  std::optional<Quantity> quantity;  ///< is kept when the thing is removed, so that a replay of the past can read it
};

/// One instruction of the stack machine that evaluates a formula.
struct Operation {
  enum class Kind : std::uint8_t { Number, Reference, Gap, Function };

  Kind kind = Kind::Number;
  double number = 0;
  std::size_t index = 0;  ///< the index of the reference or of the function
};

/// A formula's value at one step, with the state that functions such as mean() and rate() carry to the next step.
struct FormulaValue {
  double value = kUnknown;
  std::vector<double> memory;
};

/// A parsed formula over a world's quantities. An invalid one keeps its text, evaluates to kUnknown, and gives the
/// cause in problem(), so that an editor can show it and the user can mend it.
class CompiledFormula {
 public:
  CompiledFormula(std::string text, const ThingIndex& things);

  /// Resolves the references again, and follows things that were renamed. Call it after an edit.
  void rebind(const ThingIndex& things);

  /// Returns the formula's text, with the current names of its things.
  [[nodiscard]] std::string text(const ThingIndex& things) const;
  /// Returns why the formula is invalid, or an empty string if it is valid.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// Returns the result's unit, or an empty string if it cannot be inferred.
  [[nodiscard]] const std::string& unit() const { return unit_; }
  [[nodiscard]] bool uses(Scope scope) const;
  /// Returns the reference if the formula is a single quantity, and otherwise null.
  [[nodiscard]] const Reference* sole_reference() const;
  [[nodiscard]] bool is_time() const;

  /// Evaluates the formula. `before` is the result of the previous step, or null at the first step.
  [[nodiscard]] FormulaValue read(const FormulaContext& now, const FormulaValue* before) const;

 private:
  class Parser;

  void find_unit();

  std::string text_;
  std::vector<Reference> references_;
  std::vector<Operation> program_;  ///< in postfix order; empty after a syntax error
  std::string problem_;
  std::string unit_;
};

/// Returns the text by which a formula refers to a thing, such as `ball` or `body[3]`.
std::string reference_to(const ThingIndex& things, const Thing& thing);

}  // namespace mulli::internal
