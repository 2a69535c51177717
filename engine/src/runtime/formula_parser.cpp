#include "runtime/formula_parser.hpp"

#include "runtime/functions.hpp"
#include "runtime/sensors.hpp"
#include "scene/io/text.hpp"

#include <mulli/runtime.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numbers>

namespace mulli::internal {
namespace {

constexpr int kDeepest = 64;

/// The binary operators that bind alike, from the loosest to the tightest. One comes before any that it begins with.
constexpr std::array<std::array<std::string_view, 7>, 5> kOperatorLevels{
    {{"or"}, {"and"}, {"<=", ">=", "!=", "==", "<", ">", "="}, {"+", "-"}, {"*", "/"}}};
constexpr std::size_t kComparisonLevel = 2;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_operator(const Function& function) {
  constexpr std::array<std::string_view, 4> kWords{"and", "or", "not", "negative"};
  return !is_in_word(function.name[0]) || std::ranges::count(kWords, function.name) > 0;
}

/// A recursive-descent parser that emits postfix operations. For a syntax error it fills in the problem, and throws
/// Error to unwind.
class FormulaParser {
 public:
  FormulaParser(const std::string& text, ParsedFormula& out) : text_(text), out_(out) {}

  void parse() {
    binary(0);
    if (next() != '\0' || at_ < text_.size()) fail("expected an operator", advice_on_operator());
  }

 private:
  [[noreturn]] void fail(const std::string& cause, const std::string& advice = "") const {
    out_.problem = {cause, at_, true, [advice](const ThingIndex&) { return advice; }};
    throw Error(cause);
  }

  [[nodiscard]] std::string advice_on_operator() const {
    const char found = text_[at_];
    if (found == '&' || found == '|' || found == '!') return R"(. Write "and", "or" and "not" as words)";
    if (found == ',' && is_digit(text_[at_ + 1])) return ". Decimals take a point, as in 0.8";
    if (found == '%') return ". For a remainder, write mod(x, divisor)";
    if (found == ')') return ". This bracket has no opening one";
    if (static_cast<unsigned char>(found) >= 0x80) return ". Write operators as plain <=, >=, !=, * and -";
    if (!is_in_word(found)) return "";
    return ". A product needs *, a number has no unit, and a name of several words goes in single quotes";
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

  /// A word that is followed by a key or a place is the name of a thing, and not an operator.
  bool take_operator(std::string_view token) {
    next();
    if (token.empty() || text_.compare(at_, token.size(), token) != 0) return false;
    const char* after = text_.c_str() + at_ + token.size();
    if (is_in_word(token[0]) && (is_in_word(*after) || (*after == '.' && !is_digit(after[1])))) return false;
    at_ += token.size();
    return true;
  }

  void expect(char wanted, const std::string& advice = "") {
    if (!take(wanted)) fail(fmt::format("expected \"{}\"", wanted), advice);
  }

  void emit(const Operation& operation, std::size_t arguments) {
    out_.program.push_back(operation);
    height_ = height_ + 1 - arguments;
    if (height_ > kStackSize) fail("it is nested too deeply");
  }

  void emit_call(std::string_view name) {
    const auto called = std::ranges::find(functions(), name == "==" ? "=" : name, &Function::name);
    out_.memory_size += called->memory;
    emit({.kind = Operation::Kind::Function, .callee = static_cast<std::uint16_t>(called - functions().begin())},
         called->arguments);
  }

  void emit_reference(Reference reference) {
    emit({.kind = Operation::Kind::Reference, .subject = static_cast<std::uint32_t>(out_.references.size())}, 0);
    out_.references.push_back(std::move(reference));
  }

  template <class Parse>
  void nested(const Parse& parse_inner) {
    if (++depth_ > kDeepest) fail("it is nested too deeply");
    parse_inner();
    --depth_;
  }

  void binary(std::size_t level) {
    if (level == kOperatorLevels.size()) return nested([&] { power(); });
    if (level == kComparisonLevel && take_operator("not")) {
      nested([&] { binary(level); });
      return emit_call("not");
    }
    binary(level + 1);
    const auto& tokens = kOperatorLevels.at(level);
    const auto taken = [&](std::string_view token) { return take_operator(token); };
    for (const auto* token = tokens.begin(); (token = std::ranges::find_if(tokens, taken)) != tokens.end();) {
      binary(level + 1);
      emit_call(*token);
    }
  }

  void power() {
    if (take('-')) {
      nested([&] { power(); });
      return emit_call("negative");
    }
    value();
    if (!take('^')) return;
    nested([&] { power(); });
    emit_call("^");
  }

  void value() {
    if (take('(')) {
      binary(0);
      return expect(')', advice_on_operator());
    }
    if (is_digit(next()) || next() == '.') return emit({.number = number<double>()}, 0);
    const std::size_t begin = at_;
    if (const std::string name = word(); !name.empty() && next() != '.' && next() != '[')
      return take('(') ? call(name, begin) : named_value(name, begin);
    at_ = begin;
    Reference reference = subject();
    expect('.', ". A thing needs a quantity, as in ball.speed");
    reference.key = word();
    while (take('.')) reference.key += "." + word();
    if (reference.key.empty()) fail("expected a quantity", ", as in ball.speed");
    emit_reference(std::move(reference));
  }

  void named_value(const std::string& name, std::size_t begin) {
    if (name == "pi") return emit({.number = std::numbers::pi}, 0);
    if (name == "true" || name == "false") return emit({.number = name == "true" ? 1.0 : 0.0}, 0);
    if (name == "time" || name == "g") return emit_reference({.scope = Scope::World, .key = name, .begin = begin});
    emit_reference({.scope = Scope::Variable, .name = name, .begin = begin, .end = begin + name.size()});
  }

  void call(const std::string& name, std::size_t begin) {
    if (name == "key") return key_argument();
    const auto sensor = std::ranges::find(sensors(), name, &Sensor::name);
    if (sensor != sensors().end()) return sensor_arguments(*sensor);
    const auto called = std::ranges::find(functions(), name, &Function::name);
    if (called == functions().end()) {
      std::vector<std::string> known = function_signatures();
      for (std::string& signature : known) signature.resize(signature.find('('));
      at_ = begin;
      fail("there is no function " + scene::quote(name), scene::suggest(name, known));
    }
    const std::string usage = fmt::format(". Write {}({})", name, called->parameters);
    if (name == "random" && take(')')) {
      for (const double end : {0.0, 1.0}) emit({.number = end}, 0);
      return emit_call(name);
    }
    for (std::size_t argument = 0; argument < called->arguments; ++argument) {
      if (argument > 0) expect(',', usage);
      binary(0);
    }
    expect(')', usage);
    emit_call(name);
  }

  void key_argument() {
    next();
    const std::size_t begin = at_;
    const std::string name = text_[at_] == '\'' ? quoted_name() : word();
    try {
      emit({.kind = Operation::Kind::Key, .callee = static_cast<std::uint16_t>(control_key_named(name))}, 0);
    } catch (const Error& error) {
      at_ = begin;
      const std::string cause = error.what();
      const std::size_t stop = std::min(cause.find("\". ") + 1, cause.size());
      fail(stop > 0 ? cause.substr(0, stop) : cause, stop > 0 ? cause.substr(stop) : "");
    }
    expect(')', ". Write key(up)");
  }

  void sensor_arguments(const Sensor& sensor) {
    const std::string usage = fmt::format(". Write {}({})", sensor.name, sensor.parameters);
    Operation operation{.kind = Operation::Kind::Sensor,
                        .callee = static_cast<std::uint16_t>(&sensor - sensors().data()),
                        .subject = static_cast<std::uint32_t>(out_.references.size())};
    for (std::size_t thing = 0; thing < sensor.most_things; ++thing) {
      if (thing >= sensor.least_things && next() != ',') break;
      if (thing > 0) expect(',', usage);
      out_.references.push_back(subject());
      ++operation.things;
    }
    for (std::size_t argument = 0; argument < sensor.numbers; ++argument) {
      expect(',', usage);
      binary(0);
    }
    expect(')', usage);
    out_.memory_size += sensor.memory;
    emit(operation, sensor.numbers);
  }

  Reference subject() {
    next();
    Reference reference{.begin = at_};
    const bool quoted = text_[at_] == '\'';
    reference.name = quoted ? quoted_name() : word();
    if (reference.name.empty())
      fail("expected a number, a quantity or a bracket", text_[at_] == '"' ? ". A name goes in single quotes" : "");
    reference.end = at_;
    if (!quoted)
      reference.scope = static_cast<Scope>(std::ranges::find(kScopeWords, reference.name) - kScopeWords.begin());
    if (quoted || !take('[')) return reference;
    for_each_list([&]<class List>(List list) {
      if (list.noun != reference.name) return;
      reference.thing = typename List::Id{};
      reference.name.clear();
    });
    if (!reference.name.empty()) fail("only a kind of thing, such as body, can be followed by a place");
    reference.by_place = true;
    reference.place = number<std::size_t>();
    expect(']');
    reference.end = at_;
    return reference;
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

  const std::string& text_;
  ParsedFormula& out_;
  std::size_t at_ = 0;
  std::size_t height_ = 0;  ///< of the stack, after the operations so far
  int depth_ = 0;
};

}  // namespace

ParsedFormula parse_formula(const std::string& text) {
  ParsedFormula parsed;
  try {
    FormulaParser(text, parsed).parse();
  } catch (const Error&) {
    parsed.program.clear();
    parsed.references.clear();
    parsed.memory_size = 0;
  }
  return parsed;
}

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

std::vector<std::string> function_signatures() {
  std::vector<std::string> all{"key(name)"};
  for (const Sensor& sensor : sensors()) all.push_back(fmt::format("{}({})", sensor.name, sensor.parameters));
  for (const Function& function : functions()) {
    if (!is_operator(function)) all.push_back(fmt::format("{}({})", function.name, function.parameters));
  }
  return all;
}

}  // namespace mulli::internal
