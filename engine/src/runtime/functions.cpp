#include "runtime/functions.hpp"

#include "core/rng.hpp"
#include "runtime/portable_math.hpp"

#include <algorithm>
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

double timer(const Call& c) {
  double& began = c.memory[0];
  began = !(c.x > 0) ? std::nan("") : std::isnan(began) ? c.time : began;
  return std::isnan(began) ? 0 : c.time - began;
}

double since(const Call& c) {
  if (c.x > 0) c.memory[0] = c.time;
  return c.time - c.memory[0];
}

/// The allowance keeps a time that falls short of a multiple only by rounding from coming a step late.
double every(const Call& c) {
  const double periods = std::floor(c.time / c.x + 1e-9);
  return c.x > 0 && std::exchange(c.memory[0], periods) != periods ? 1 : 0;
}

/// The nth draw of a stream is a hash of the stream and n, so the only state is the count.
double random_between(const Call& c) {
  const double draws = c.memory[0] = c.memory[0] >= 0 && c.memory[0] < 0x1p53 ? c.memory[0] + 1 : 0;
  const std::uint64_t bits = splitmix64(splitmix64(c.stream) + splitmix64(static_cast<std::uint64_t>(draws) + 1));
  return c.x + (c.y - c.x) * static_cast<double>(bits >> 11U) * 0x1p-53;
}

/// Most fields are floats, so two numbers are equal if they differ by no more than a float's rounding.
bool nearly_equal(const Call& c) {
  return c.x == c.y || std::abs(c.x - c.y) <= 0x1p-24 * std::min(std::abs(c.x), std::abs(c.y));
}

double truth(bool holds) { return holds ? 1 : 0; }

using enum Function::Unit;

constexpr auto kFunctions = std::to_array<Function>({
    {"+", 2, [](const Call& c) { return c.x + c.y; }, Same},
    {"-", 2, [](const Call& c) { return c.x - c.y; }, Same},
    {"*", 2, [](const Call& c) { return c.x * c.y; }},
    {"/", 2, [](const Call& c) { return c.x / c.y; }},
    {"^", 2, [](const Call& c) { return portable::pow(c.x, c.y); }},
    {"<", 2, [](const Call& c) { return truth(c.x < c.y); }},
    {">", 2, [](const Call& c) { return truth(c.x > c.y); }},
    {"<=", 2, [](const Call& c) { return truth(c.x < c.y || nearly_equal(c)); }},
    {">=", 2, [](const Call& c) { return truth(c.x > c.y || nearly_equal(c)); }},
    {"=", 2, [](const Call& c) { return truth(nearly_equal(c)); }},
    {"!=", 2, [](const Call& c) { return truth((c.x < c.y || c.x > c.y) && !nearly_equal(c)); }},
    {"and", 2, [](const Call& c) { return truth(c.x > 0 && c.y > 0); }},
    {"or", 2, [](const Call& c) { return truth(c.x > 0 || c.y > 0); }},
    {"not", 1, [](const Call& c) { return truth(!(c.x > 0)); }},
    {"negative", 1, [](const Call& c) { return -c.x; }, Same},
    {"abs", 1, [](const Call& c) { return std::abs(c.x); }, Same},
    {"sqrt", 1, [](const Call& c) { return std::sqrt(c.x); }},
    {"exp", 1, [](const Call& c) { return portable::exp(c.x); }},
    {"ln", 1, [](const Call& c) { return portable::log(c.x); }},
    {"sin", 1, [](const Call& c) { return portable::sin(c.x); }},
    {"cos", 1, [](const Call& c) { return portable::cos(c.x); }},
    {"tan", 1, [](const Call& c) { return portable::tan(c.x); }},
    {"asin", 1, [](const Call& c) { return portable::asin(c.x); }},
    {"acos", 1, [](const Call& c) { return portable::acos(c.x); }},
    {"atan", 1, [](const Call& c) { return portable::atan2(c.x, 1); }},
    {"atan2", 2, [](const Call& c) { return portable::atan2(c.x, c.y); }, None, 0, "y, x"},
    {"min", 2, [](const Call& c) { return c.y < c.x || std::isnan(c.y) ? c.y : c.x; }, Same, 0, "a, b"},
    {"max", 2, [](const Call& c) { return c.y > c.x || std::isnan(c.y) ? c.y : c.x; }, Same, 0, "a, b"},
    {"clamp", 3, [](const Call& c) { return c.x < c.middle ? c.middle
                                            : c.x > c.y    ? c.y
                                                           : c.x; }, Same, 0,
     "x, least, most"},
    {"if", 3, [](const Call& c) { return c.x > 0 ? c.middle : c.y; }, Branch, 0, "condition, then, otherwise"},
    {"mod", 2, [](const Call& c) { return c.x - c.y * std::floor(c.x / c.y); }, Same, 0, "x, divisor"},
    {"floor", 1, [](const Call& c) { return std::floor(c.x); }, Same},
    {"round", 1, [](const Call& c) { return std::round(c.x); }, Same},
    {"random", 2, random_between, Same, 1, "least, most"},
    {"timer", 1, timer, Seconds, 1, "condition"},
    {"since", 1, since, Seconds, 1, "condition"},
    {"every", 1, every, None, 1, "seconds"},
    {"start", 1, [](const Call& c) { return first({1, c.x, c.time, c.memory}); }, Same, 1},
    {"first", 2, first, Same, 1, "condition, x"},
    {"highest", 1, [](const Call& c) { return c.memory[0] = std::fmax(c.memory[0], c.x); }, Same, 1},
    {"lowest", 1, [](const Call& c) { return c.memory[0] = std::fmin(c.memory[0], c.x); }, Same, 1},
    {"mean", 1, mean, Same, 2},
    {"rate", 1, rate, PerSecond, 2},
    {"period", 1, period, Seconds, 5},
});

}  // namespace

std::span<const Function> functions() { return kFunctions; }

}  // namespace mulli::internal
