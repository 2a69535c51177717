#include "runtime/portable_math.hpp"

#include "core/math.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace mulli::portable {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinite = std::numeric_limits<double>::infinity();

// Each constant is split in two, so that a whole multiple of its short first part is exact (Cody and Waite's
// reduction).
constexpr double kQuarterTurnHigh = 0x1.921fb544p0;
constexpr double kQuarterTurnLow = 6.077100506506192e-11;
constexpr double kLn2High = 0x1.62e42feep-1;
constexpr double kLn2Low = 1.9082149292705877e-10;

/// Returns (cos, sin). Within an eighth of a turn the series of cos_sin() has the full precision of a double.
glm::dvec2 on_unit_circle(double angle) {
  const double quarters = std::floor(angle / (std::numbers::pi / 2) + 0.5);
  const glm::dvec2 unit = cos_sin(angle - quarters * kQuarterTurnHigh - quarters * kQuarterTurnLow);
  const double quadrant = quarters - 4 * std::floor(quarters / 4);
  return (std::fmod(quadrant, 2) == 1 ? glm::dvec2(-unit.y, unit.x) : unit) * (quadrant >= 2 ? -1.0 : 1.0);
}

double whole_power(double base, unsigned exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return result;
}

}  // namespace

double sin(double x) { return std::clamp(on_unit_circle(x).y, -1.0, 1.0); }
double cos(double x) { return std::clamp(on_unit_circle(x).x, -1.0, 1.0); }

double tan(double x) {
  const glm::dvec2 unit = on_unit_circle(x);
  return unit.y / unit.x;
}

double asin(double x) { return atan2(x, std::sqrt((1 - x) * (1 + x))); }
double acos(double x) { return atan2(std::sqrt((1 - x) * (1 + x)), x); }

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kUndefined;
  const double size = std::max(std::abs(x), std::abs(y));
  const auto scaled = [size](double part) { return std::isinf(part) ? std::copysign(1.0, part) : part / size; };
  return size == 0 ? 0 : arc_tangent(scaled(y), scaled(x));
}

// With x = k·ln 2 + r and |r| ≤ 0.35, the Taylor series of exp r needs 14 terms.
double exp(double x) {
  if (!(std::abs(x) < 750)) return x < 0 ? 0 : x * kInfinite;
  const double k = std::floor(x / std::numbers::ln2 + 0.5);
  const double r = x - k * kLn2High - k * kLn2Low;
  double series = 1;
  for (int term = 14; term > 0; --term) series = 1 + r / term * series;
  return std::ldexp(series, static_cast<int>(k));
}

// With x = m·2ᵏ and m within a factor √2 of 1, ln m = 2·artanh t for t = (m − 1)/(m + 1), and |t| < 0.18.
double log(double x) {
  if (!(x > 0) || std::isinf(x)) return x == 0 ? -kInfinite : x > 0 ? x : kUndefined;
  int k = 0;
  double m = std::frexp(x, &k);
  if (m < std::numbers::sqrt2 / 2) {
    m *= 2;
    --k;
  }
  const double t = (m - 1) / (m + 1);
  double series = 0;
  for (int power = 23; power > 0; power -= 2) series = 1.0 / power + t * t * series;
  return k * kLn2High + (2 * t * series + k * kLn2Low);
}

double pow(double base, double exponent) {
  const bool whole = exponent == std::floor(exponent);
  if (whole && std::abs(exponent) <= 1024) {
    const double power = whole_power(base, static_cast<unsigned>(std::abs(exponent)));
    return exponent < 0 ? 1 / power : power;
  }
  if (exponent == 0.5) return std::sqrt(base);
  if (base < 0 && whole) return (std::fmod(exponent, 2) == 0 ? 1 : -1) * exp(exponent * log(-base));
  return exp(exponent * log(base));
}

}  // namespace mulli::portable
