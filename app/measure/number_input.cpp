#include "measure/number_input.hpp"

#include <mulli/error.hpp>

#include <fmt/core.h>
#include <glm/vec4.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numbers>
#include <string>

namespace mulli::app {
namespace {

using Dimension = glm::dvec4;  ///< the powers of metre, kilogram, second and radian

constexpr Dimension kNone{0};
constexpr Dimension kLength{1, 0, 0, 0};
constexpr Dimension kMass{0, 1, 0, 0};
constexpr Dimension kTime{0, 0, 1, 0};
constexpr Dimension kAngle{0, 0, 0, 1};
constexpr Dimension kAcceleration{1, 0, -2, 0};
constexpr Dimension kForce{1, 1, -2, 0};
constexpr Dimension kEnergy{2, 1, -2, 0};
constexpr Dimension kPressure{-1, 1, -2, 0};
constexpr double kPi = std::numbers::pi;
constexpr double kStandardGravity = 9.80665;  ///< m/s²
constexpr std::size_t kLongest = 200;         ///< bytes; it bounds the parser's recursion

/// A value in SI units.
struct Amount {
  double value = 1;
  Dimension dimension = kNone;
  bool has_unit = false;
};

struct Word {
  std::string_view name;
  double value;
  Dimension dimension;
};

// clang-format off
constexpr auto kWords = std::to_array<Word>({
    {"pi", kPi, kNone}, {"π", kPi, kNone}, {"%", 0.01, kNone}, {"inf", HUGE_VAL, kNone}, {"unlimited", HUGE_VAL, kNone},
    {"m", 1, kLength}, {"km", 1e3, kLength}, {"dm", 0.1, kLength}, {"cm", 0.01, kLength}, {"mm", 1e-3, kLength},
    {"µm", 1e-6, kLength}, {"in", 0.0254, kLength}, {"ft", 0.3048, kLength},
    {"l", 1e-3, {3, 0, 0, 0}}, {"L", 1e-3, {3, 0, 0, 0}},
    {"kg", 1, kMass}, {"g", 1e-3, kMass}, {"mg", 1e-6, kMass}, {"t", 1e3, kMass}, {"lb", 0.45359237, kMass},
    {"s", 1, kTime}, {"ms", 1e-3, kTime}, {"min", 60, kTime}, {"h", 3600, kTime}, {"Hz", 1, {0, 0, -1, 0}},
    {"rad", 1, kAngle}, {"°", kPi / 180, kAngle}, {"deg", kPi / 180, kAngle}, {"turns", 2 * kPi, kAngle},
    {"turn", 2 * kPi, kAngle}, {"rpm", kPi / 30, {0, 0, -1, 1}}, {"mph", 0.44704, {1, 0, -1, 0}},
    {"N", 1, kForce}, {"kN", 1e3, kForce}, {"J", 1, kEnergy}, {"kJ", 1e3, kEnergy}, {"Nm", 1, kEnergy},
    {"W", 1, {2, 1, -3, 0}}, {"kW", 1e3, {2, 1, -3, 0}}, {"Pa", 1, kPressure}, {"kPa", 1e3, kPressure},
    {"bar", 1e5, kPressure},
});
// clang-format on

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

/// A recursive-descent parser. A word multiplies what comes before it, so "1/4 m" is a quarter of a metre.
class Parser {
 public:
  /// With `g_is_gravity`, "g" is the standard gravity and not the gram.
  Parser(std::string_view text, bool g_is_gravity) : rest_(text), g_is_gravity_(g_is_gravity) {}

  Amount whole() {
    const Amount amount = sum();
    if (!at_end()) fail();
    return amount;
  }

 private:
  bool at_end() {
    for (bool skipped = true; skipped;) skipped = skip(" ") || skip("\t") || skip("\u00a0") || skip("\u202f");
    return rest_.empty();
  }

  bool skip(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  bool take(std::initializer_list<std::string_view> signs) {
    return !at_end() && std::ranges::any_of(signs, [this](std::string_view sign) { return skip(sign); });
  }

  [[noreturn]] void fail() const {
    throw Error(rest_.empty() ? "A number is missing at the end" : fmt::format(R"("{}" is not understood)", rest_));
  }

  Amount sum() {
    Amount total = product();
    while (true) {
      const bool plus = take({"+"});
      if (!plus && !take({"-", "−"})) return total;
      const Amount term = product();
      if (term.dimension != total.dimension) throw Error("The terms of a sum need units of one kind");
      total.value += plus ? term.value : -term.value;
    }
  }

  Amount product() {
    Amount total = factor();
    while (true) {
      const bool divides = take({"/", "÷"});
      if (!divides && !take({"*", "×", "·"}) && next_word() == nullptr) return total;
      const Amount other = factor();
      total = {divides ? total.value / other.value : total.value * other.value,
               total.dimension + (divides ? -other.dimension : other.dimension), total.has_unit || other.has_unit};
    }
  }

  Amount factor() {
    if (take({"-", "−"})) {
      const Amount amount = factor();
      return {-amount.value, amount.dimension, amount.has_unit};
    }
    take({"+"});
    if (take({"sqrt", "√"})) return power(primary(), 0.5);
    const Amount base = primary();
    if (skip("²")) return power(base, 2);
    if (skip("³")) return power(base, 3);
    if (!take({"^"})) return base;
    const Amount exponent = factor();
    if (exponent.has_unit) throw Error("A power cannot have a unit");
    return power(base, exponent.value);
  }

  static Amount power(const Amount& base, double exponent) {
    return {std::pow(base.value, exponent), base.dimension * exponent, base.has_unit};
  }

  Amount primary() {
    if (take({"("})) {
      const Amount inner = sum();
      if (!take({")"})) throw Error("A closing bracket is missing");
      return inner;
    }
    const Word* word = next_word();
    if (word == nullptr) return {number()};
    skip(word->name);
    if (word->name == "g" && g_is_gravity_) return {kStandardGravity, kAcceleration, true};
    return {word->value, word->dimension, word->dimension != kNone};
  }

  const Word* next_word() {
    if (at_end()) return nullptr;
    const auto* found = std::ranges::find_if(kWords, [this](const Word& word) {
      return rest_.starts_with(word.name) && (rest_.size() == word.name.size() || !is_letter(rest_[word.name.size()]));
    });
    return found == kWords.end() ? nullptr : found;
  }

  double number() {
    if (rest_.empty() || (!is_digit(rest_[0]) && rest_[0] != '.' && rest_[0] != ',')) fail();
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789.,"));
    const std::size_t mark = digits.find_first_of(".,");
    if (mark != digits.find_last_of(".,"))
      throw Error(fmt::format(R"("{}" has two decimal marks. Write thousands with no mark)", digits));
    if (mark >= 1 && mark <= 3 && digits.size() == mark + 4 && digits[mark] == ',' && digits[0] != '0') {
      throw Error(fmt::format(R"("{0}" could be {1}{2} or {1}.{2}. Type one of those)", digits, digits.substr(0, mark),
                              digits.substr(mark + 1)));
    }
    std::string plain(rest_);
    if (mark != std::string_view::npos) plain[mark] = '.';
    double value = 0;
    const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (error != std::errc()) fail();
    rest_.remove_prefix(end - plain.data());
    return value;
  }

  std::string_view rest_;
  bool g_is_gravity_;
};

/// A field's unit that is no product of known units, such as "×", counts as none.
Amount amount_of_unit(std::string_view unit) {
  try {
    return Parser((unit.starts_with("/") ? "1" : "") + std::string(unit), false).whole();
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

double read_number(std::string_view text, std::string_view unit) {
  if (text.size() > kLongest) throw Error("That is too long for a number");
  if (unit == "×" && text.ends_with(unit)) text.remove_suffix(unit.size());
  const Amount wanted = amount_of_unit(unit);
  Amount typed = Parser(text, wanted.dimension == kAcceleration).whole();
  if (std::isnan(typed.value) || (std::isinf(typed.value) && text != "inf" && text != "unlimited"))
    throw Error("That gives no number");
  if (!typed.has_unit) return typed.value;
  // The radian may be left out beside other units, as in N·m for N·m/rad. One hertz is not one radian a second, though.
  if (typed.dimension.w == 0 && typed.dimension.y != 0) typed.dimension.w = wanted.dimension.w;
  if (typed.dimension == wanted.dimension) return typed.value / wanted.value;
  throw Error(wanted.has_unit ? fmt::format("That cannot be converted to {}", unit) : "This number has no unit");
}

}  // namespace mulli::app
