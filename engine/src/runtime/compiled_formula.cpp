#include <mulli/internal/compiled_formula.hpp>

#include "runtime/functions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numbers>

namespace mulli::internal {
namespace {

using Kind = Operation::Kind;

constexpr int kDeepest = 64;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Returns whether a byte can be part of an unquoted name. Every non-ASCII byte can.
bool is_in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

std::string written_name(const std::string& name) {
  const bool plain = std::ranges::all_of(name, is_in_word) && !is_digit(name[0]);
  if (plain && std::ranges::count(kScopeWords, name) == 0) return name;
  std::string text = "'";
  for (const char c : name) text.append(c == '\'' ? 2 : 1, c);
  return text + "'";
}

/// Resolves a reference to a thing. If the thing was removed, the stale handle is kept, because an undo makes it valid
/// again.
void find_thing(const ThingIndex& things, Reference& reference) {
  const World& world = things.world;
  const bool held = contains(world, reference.thing);
  if (held && name_of(world, reference.thing) == reference.name) return;
  if (reference.name.empty() && reference.thing == null_like(reference.thing)) {
    reference.thing = things.at(reference.thing, reference.place).value_or(reference.thing);
    if (contains(world, reference.thing)) reference.name = name_of(world, reference.thing);
    return;
  }
  if (const std::optional<Thing> named = things.named(reference.name)) {
    reference.thing = *named;
    return;
  }
  if (held) reference.name = name_of(world, reference.thing);
}

double gap_between(const World& world, const Thing& a, const Thing& b) {
  const std::optional<Target> first = as_solid(a);
  const std::optional<Target> second = as_solid(b);
  if (!first || !second || a == b || !contains(world, a) || !contains(world, b)) return kUnknown;
  const PairTest test = test_pair(world, *first, *second);
  return test.axes[test.winner].gap;
}

}  // namespace

/// A recursive-descent parser that emits postfix operations. It throws Error for a syntax error.
class CompiledFormula::Parser {
 public:
  explicit Parser(CompiledFormula& formula) : formula_(formula), text_(formula.text_) {}

  void parse() {
    binary(0);
    if (next() != '\0' || at_ < text_.size()) fail("expected an operator");
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(at_ < text_.size() ? fmt::format("{} at character {}", cause, at_ + 1) : cause + " at the end");
  }

  char next() {
    while (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return text_[at_];
  }

  bool take(char wanted) {
    if (next() != wanted) return false;
    ++at_;
    return true;
  }

  void expect(char wanted) {
    if (!take(wanted)) fail(fmt::format("expected \"{}\"", wanted));
  }

  const Function& function(std::string_view name) const {
    const auto found = std::ranges::find(functions(), name, &Function::name);
    if (found == functions().end()) throw Error(fmt::format("there is no function \"{}\"", name));
    return *found;
  }

  void emit(const Function& called) {
    formula_.program_.push_back({Kind::Function, 0, static_cast<std::size_t>(&called - functions().data())});
  }

  void binary(std::size_t level) {
    constexpr std::array<std::string_view, 3> kLevels{"<>", "+-", "*/"};
    if (level == kLevels.size()) return power();
    binary(level + 1);
    while (kLevels.at(level).find(next()) != std::string_view::npos) {
      const Function& operation = function(text_.substr(at_++, 1));
      binary(level + 1);
      emit(operation);
    }
  }

  void power() {
    if (++depth_ > kDeepest) fail("it is nested too deeply");
    if (take('-')) {
      power();
      emit(function("negative"));
    } else {
      value();
      if (take('^')) {
        power();
        emit(function("^"));
      }
    }
    --depth_;
  }

  void value() {
    if (take('(')) {
      binary(0);
      return expect(')');
    }
    if (is_digit(next()) || next() == '.') return formula_.program_.push_back({Kind::Number, number<double>()});
    const std::size_t begin = at_;
    if (const std::string name = word(); !name.empty() && next() != '.' && next() != '[') return named_value(name);
    at_ = begin;
    formula_.program_.push_back({Kind::Reference, 0, formula_.references_.size()});
    Reference& reference = subject();
    expect('.');
    reference.key = word();
    while (take('.')) reference.key += "." + word();
  }

  void named_value(const std::string& name) {
    if (name == "pi") return formula_.program_.push_back({Kind::Number, std::numbers::pi});
    if (name == "time" || name == "g") {
      formula_.program_.push_back({Kind::Reference, 0, formula_.references_.size()});
      return formula_.references_.push_back({.scope = Scope::World, .key = name});
    }
    if (!take('(')) throw Error(fmt::format("\"{}\" needs a thing and a quantity, as in ball.speed", name));
    if (name == "gap") {
      formula_.program_.push_back({Kind::Gap, 0, formula_.references_.size()});
      subject();
      expect(',');
      subject();
      return expect(')');
    }
    const Function& called = function(name);
    for (std::size_t argument = 0; argument < called.arguments; ++argument) {
      if (argument > 0) expect(',');
      binary(0);
    }
    expect(')');
    emit(called);
  }

  Reference& subject() {
    next();
    Reference reference{.begin = at_};
    const bool quoted = text_[at_] == '\'';
    reference.name = quoted ? quoted_name() : word();
    if (reference.name.empty()) fail("expected a number, a quantity or a bracket");
    reference.end = at_;
    if (!quoted)
      reference.scope = static_cast<Scope>(std::ranges::find(kScopeWords, reference.name) - kScopeWords.begin());
    if (!quoted && take('[')) {
      for_each_list([&]<class List>(List list) {
        if (list.noun != reference.name) return;
        reference.thing = typename List::Id{};
        reference.name.clear();
      });
      if (!reference.name.empty()) fail("only a kind of thing, such as body, can be followed by a place");
      reference.place = number<std::size_t>();
      expect(']');
      reference.end = at_;
    }
    return formula_.references_.emplace_back(std::move(reference));
  }

  template <class Number>
  Number number() {
    Number found = 0;
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), found);
    if (error != std::errc()) fail("expected a number");
    at_ = end - text_.data();
    return found;
  }

  std::string word() {
    const std::size_t begin = at_;
    while (is_in_word(text_[at_])) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  /// Parses a name in single quotes, in which a quote is written twice.
  std::string quoted_name() {
    std::string name;
    for (++at_; at_ < text_.size(); name += text_[at_++]) {
      if (text_[at_] != '\'') continue;
      if (text_[++at_] != '\'') return name;
    }
    fail("expected a closing quote");
  }

  CompiledFormula& formula_;
  const std::string& text_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

CompiledFormula::CompiledFormula(std::string text, const ThingIndex& things) : text_(std::move(text)) {
  try {
    Parser(*this).parse();
  } catch (const Error& error) {
    problem_ = error.what();
    program_.clear();
    references_.clear();
  }
  rebind(things);
}

void CompiledFormula::rebind(const ThingIndex& things) {
  const World& world = things.world;
  if (program_.empty()) return;
  problem_.clear();
  for (Reference& reference : references_) {
    const bool of_thing = reference.scope == Scope::Thing;
    if (of_thing) find_thing(things, reference);
    const std::string subject =
        reference.name.empty() ? text_.substr(reference.begin, reference.end - reference.begin) : reference.name;
    if (of_thing && !contains(world, reference.thing)) {
      problem_ = fmt::format("there is no \"{}\"", subject);
    } else if (!reference.key.empty()) {
      reference.quantity.reset();
      for (Quantity& quantity : quantities_of(world, reference.scope, reference.thing)) {
        if (quantity.key == reference.key) reference.quantity = std::move(quantity);
      }
      if (!reference.quantity) problem_ = fmt::format(R"("{}" has no quantity "{}")", subject, reference.key);
    } else if (!of_thing || !as_solid(reference.thing)) {
      problem_ = "gap() takes two bodies or particles";
    }
  }
  if (problem_.empty()) find_unit();
}

void CompiledFormula::find_unit() {
  std::vector<std::string> units;
  for (const Operation& operation : program_) {
    if (operation.kind != Kind::Function) {
      const Reference* reference = operation.kind == Kind::Reference ? &references_[operation.index] : nullptr;
      const bool known = reference != nullptr && reference->quantity;
      units.emplace_back(known ? reference->quantity->unit : operation.kind == Kind::Gap ? "m" : "");
      continue;
    }
    const Function& function = functions()[operation.index];
    std::string unit = units.back();
    units.resize(units.size() - function.arguments + 1);
    // A plain number takes the other operand's unit, as in "ball.y - 1".
    if (unit.empty() && function.name != "first") unit = units.back();
    switch (function.unit) {
      case Function::Unit::None: unit.clear(); break;
      case Function::Unit::Same: break;
      case Function::Unit::PerSecond: unit += unit.empty() ? "" : unit.ends_with("/s") ? "²" : "/s"; break;
      case Function::Unit::Seconds: unit = "s"; break;
    }
    units.back() = unit;
  }
  unit_ = units.back();
}

std::string CompiledFormula::text(const ThingIndex& things) const {
  std::string text;
  std::size_t at = 0;
  for (const Reference& reference : references_) {
    if (reference.scope != Scope::Thing) continue;
    text += text_.substr(at, reference.begin - at);
    at = reference.end;
    if (!reference.name.empty()) {
      text += written_name(reference.name);
    } else if (contains(things.world, reference.thing)) {
      text += reference_to(things, reference.thing);
    } else {
      text += "'deleted " + std::string(noun_of(reference.thing)) + "'";  // its index now belongs to another thing
    }
  }
  return text + text_.substr(at);
}

bool CompiledFormula::uses(Scope scope) const { return std::ranges::count(references_, scope, &Reference::scope) > 0; }

const Reference* CompiledFormula::sole_reference() const {
  return program_.size() == 1 && program_[0].kind == Kind::Reference ? references_.data() : nullptr;
}

bool CompiledFormula::is_time() const {
  const Reference* sole = sole_reference();
  return sole != nullptr && sole->scope == Scope::World && sole->key == "time";
}

FormulaValue CompiledFormula::read(const FormulaContext& now, const FormulaValue* before) const {
  FormulaValue reading;
  if (before != nullptr) reading.memory = before->memory;
  std::vector<double> stack;
  std::size_t remembered = 0;
  for (const Operation& operation : program_) {
    const Reference* reference = references_.data() + (operation.kind == Kind::Function ? 0 : operation.index);
    if (operation.kind == Kind::Number) {
      stack.push_back(operation.number);
    } else if (operation.kind == Kind::Gap) {
      stack.push_back(gap_between(now.world, reference[0].thing, reference[1].thing));
    } else if (operation.kind == Kind::Reference) {
      const bool there = reference->scope != Scope::Thing || contains(now.world, reference->thing);
      stack.push_back(there && reference->quantity ? reference->quantity->read(now) : kUnknown);
    } else {
      const Function& function = functions()[operation.index];
      reading.memory.resize(std::max(reading.memory.size(), remembered + function.memory), kUnknown);
      const double last = stack.back();
      stack.resize(stack.size() - function.arguments + 1);
      stack.back() = function.apply({stack.back(), last, now.world.time(), reading.memory.data() + remembered});
      remembered += function.memory;
    }
  }
  if (!stack.empty() && std::isfinite(stack.back())) reading.value = stack.back();
  return reading;
}

std::string reference_to(const ThingIndex& things, const Thing& thing) {
  if (const std::string name = name_of(things.world, thing); !name.empty()) return written_name(name);
  return fmt::format("{}[{}]", noun_of(thing), things.place_of(thing));
}

}  // namespace mulli::internal
