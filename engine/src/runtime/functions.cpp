#include "runtime/functions.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace mulli::internal {
namespace {

double rate(const Call& c) {
  return (c.x - std::exchange(c.memory[0], c.x)) / (c.time - std::exchange(c.memory[1], c.time));
}

double mean(const Call& c) {
  double& count = c.memory[1];
  if (std::isnan(c.x)) return c.memory[0];
  count = std::isnan(count) ? 1 : count + 1;
  return c.memory[0] = count == 1 ? c.x : c.memory[0] + (c.x - c.memory[0]) / count;
}

/// Returns the time between the last two maxima. A maximum is interpolated where the slope, taken at the middle of each
/// step, crosses zero.
double period(const Call& c) {
  const double step = c.time - c.memory[1];
  const double slope = rate(c);
  const double before = std::exchange(c.memory[2], slope);
  if (before > 0 && slope <= 0) {
    const double crest = c.time - step / 2 - step * slope / (slope - before);
    c.memory[4] = crest - std::exchange(c.memory[3], crest);
  }
  return c.memory[4];
}

double first(const Call& c) {
  if (std::isnan(c.memory[0]) && c.x > 0) c.memory[0] = c.y;
  return c.memory[0];
}

using enum Function::Unit;

constexpr auto kFunctions = std::to_array<Function>({
    {"+", 2, [](const Call& c) { return c.x + c.y; }, Same},
    {"-", 2, [](const Call& c) { return c.x - c.y; }, Same},
    {"*", 2, [](const Call& c) { return c.x * c.y; }},
    {"/", 2, [](const Call& c) { return c.x / c.y; }},
    {"^", 2, [](const Call& c) { return std::pow(c.x, c.y); }},
    {"<", 2, [](const Call& c) { return c.x < c.y ? 1.0 : 0.0; }},
    {">", 2, [](const Call& c) { return c.x > c.y ? 1.0 : 0.0; }},
    {"negative", 1, [](const Call& c) { return -c.x; }, Same},
    {"abs", 1, [](const Call& c) { return std::abs(c.x); }, Same},
    {"sqrt", 1, [](const Call& c) { return std::sqrt(c.x); }},
    {"exp", 1, [](const Call& c) { return std::exp(c.x); }},
    {"ln", 1, [](const Call& c) { return std::log(c.x); }},
    {"sin", 1, [](const Call& c) { return std::sin(c.x); }},
    {"cos", 1, [](const Call& c) { return std::cos(c.x); }},
    {"tan", 1, [](const Call& c) { return std::tan(c.x); }},
    {"asin", 1, [](const Call& c) { return std::asin(c.x); }},
    {"acos", 1, [](const Call& c) { return std::acos(c.x); }},
    {"atan", 1, [](const Call& c) { return std::atan(c.x); }},
    {"atan2", 2, [](const Call& c) { return std::atan2(c.x, c.y); }},
    {"min", 2, [](const Call& c) { return c.y < c.x || std::isnan(c.y) ? c.y : c.x; }, Same},
    {"max", 2, [](const Call& c) { return c.y > c.x || std::isnan(c.y) ? c.y : c.x; }, Same},
    {"start", 1,
     [](const Call& c) {
       return first({1, c.x, c.time, c.memory});
     },
     Same, 1},
    {"first", 2, first, Same, 1},
    {"highest", 1, [](const Call& c) { return c.memory[0] = std::fmax(c.memory[0], c.x); }, Same, 1},
    {"lowest", 1, [](const Call& c) { return c.memory[0] = std::fmin(c.memory[0], c.x); }, Same, 1},
    {"mean", 1, mean, Same, 2},
    {"rate", 1, rate, PerSecond, 2},
    {"period", 1, period, Seconds, 5},
});

}  // namespace

std::span<const Function> functions() { return kFunctions; }

}  // namespace mulli::internal
