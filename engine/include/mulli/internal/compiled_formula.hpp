#pragma once

#include <mulli/internal/quantities.hpp>
#include <mulli/internal/thing_index.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace mulli::internal {

/// A formula's reference to a quantity, such as `ball.vy`, `'stack 1'.y`, `body[3].mass`, `energy.held` or `score`.
struct Reference {
  Scope scope = Scope::Thing;
  std::string name;                  ///< of the thing or the variable; empty for a thing that has none
  std::size_t place = 0;             ///< the index in its list, for a variable or a thing without a name
  Thing thing;                       ///< null until the reference is resolved
  std::string key;                   ///< empty if the thing itself is meant, as an argument of gap()
  std::size_t begin = 0;             ///< the offset in the text where the name begins
  std::size_t end = 0;               ///< the offset where it ends
  std::optional<Quantity> quantity;  ///< is kept when the thing is removed, so that a replay of the past can read it
  bool by_place = false;             ///< whether it was written as a place in a list
  std::string unit;
};

/// One instruction of the stack machine that evaluates a formula.
struct Operation {
  enum class Kind : std::uint8_t { Number, Reference, Key, Sensor, Function };
  /// The commonest references are read straight from the operation, which saves several cache misses for each.
  enum class Shortcut : std::uint8_t { None, Variable, Time, Position, Velocity, Spin, Speed };

  Kind kind = Kind::Number;
  std::uint8_t things = 0;    ///< how many references a sensor takes
  std::uint16_t callee = 0;   ///< the index of the key, the sensor or the function
  std::uint32_t subject = 0;  ///< the index of the reference, or of a sensor's first one
  double number = 0;
  Shortcut shortcut = Shortcut::None;
  std::uint32_t index = 0;  ///< for a shortcut, the variable or the axis
  BodyId solid;             ///< for a shortcut, the slot of the body or the particle
};

/// What is wrong with a formula.
struct FormulaProblem {
  std::string cause;       ///< empty if nothing is
  std::size_t offset = 0;  ///< in the text, bytes
  bool syntax = false;
  std::function<std::string(const ThingIndex&)> suggest;  ///< gives a sentence to add; may be empty
};

/// A formula's value at one step, with the state that functions such as mean() and rate() carry to the next step.
struct FormulaValue {
  double value = kUnknown;
  std::vector<double> memory;
};

struct Evaluation {
  double value = kUnknown;
  /// Whether something that the formula reads has no value: a thing is gone, or rate() has not had two steps yet.
  bool lacks_input = false;
};

/// A parsed formula over a world's quantities. An invalid one keeps its text, evaluates to kUnknown, and gives the
/// cause in problem(), so that an editor can show it and the user can mend it.
class CompiledFormula {
 public:
  CompiledFormula(std::string text, const ThingIndex& things);
  /// Only parses the text. Call rebind() before evaluating it.
  explicit CompiledFormula(std::string text);

  /// Resolves the references again, and follows things that were renamed. Call it after an edit.
  void rebind(const ThingIndex& things);

  /// Returns the formula's text, with the current names of its things.
  [[nodiscard]] std::string text(const ThingIndex& things) const;
  [[nodiscard]] bool is_valid() const { return problem_.cause.empty(); }
  /// Returns why the formula is invalid, or an empty string if it is valid.
  [[nodiscard]] std::string problem() const;
  /// Returns that cause with its column and a suggestion. `before` is the text that stands before the formula.
  [[nodiscard]] std::string explain(const ThingIndex& things, std::string_view before = {}) const;
  /// Returns the result's unit, or an empty string if it cannot be inferred.
  [[nodiscard]] const std::string& unit() const { return unit_; }
  [[nodiscard]] bool uses(Scope scope) const;
  [[nodiscard]] const std::vector<Reference>& references() const { return references_; }
  [[nodiscard]] const std::vector<Operation>& program() const { return program_; }
  [[nodiscard]] std::bitset<64> keys() const;
  [[nodiscard]] bool casts_rays() const;
  /// Returns the reference if the formula is a single quantity, and otherwise null.
  [[nodiscard]] const Reference* sole_reference() const;
  [[nodiscard]] bool is_time() const;

  /// Evaluates the formula. `before` is the result of the previous step, or null at the first step.
  [[nodiscard]] FormulaValue read(const FormulaContext& now, const FormulaValue* before) const;
  /// Evaluates it in place. `memory` has memory_size() numbers, which are kUnknown at the first step. Formulas with
  /// different values of `stream` draw different random numbers.
  [[nodiscard]] Evaluation evaluate(const FormulaContext& now, double* memory, std::uint64_t stream) const;
  [[nodiscard]] std::size_t memory_size() const { return memory_size_; }
  /// Stores what touches now in `memory`, for a run that resumes in a world that has no contacts yet.
  void remember_touches(const FormulaContext& now, double* memory) const;

 private:
  void bind(Reference& reference, const ThingIndex& things);
  void check_sensors(const World& world);
  void find_unit();
  [[nodiscard]] double sense(const Operation& operation, const FormulaContext& now, const double* numbers) const;

  std::vector<Operation> program_;  ///< in postfix order; empty after a syntax error
  std::vector<Reference> references_;
  std::size_t memory_size_ = 0;
  std::string text_;
  FormulaProblem problem_;
  std::string unit_;
};

/// Returns the text by which a formula refers to a thing, such as `ball` or `body[3]`.
std::string reference_to(const ThingIndex& things, const Thing& thing);
/// Returns a thing's name as a formula spells it, in quotes if it needs them.
std::string written_name(const std::string& name);
/// Returns whether a byte can be part of an unquoted name. Every non-ASCII byte can.
bool is_in_word(char c);
/// Returns "column N: ", for the character that follows a text.
std::string column_after(std::string_view text);

/// Gives the new name of a thing or of a variable, as the scope says.
using Rename = std::function<std::string(Scope scope, const std::string& name)>;
/// Returns a formula with its names replaced. One with a syntax error is returned as it is.
std::string renamed(const std::string& formula, const Rename& rename);

/// Returns how each function is called, such as "clamp(x, least, most)".
std::vector<std::string> function_signatures();

}  // namespace mulli::internal
