#pragma once

#include <mulli/curve.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace mulli {

/// How many of the instants start, start + period and so on lie before `clock`. The period may be infinite.
inline std::uint64_t pulses_before(double clock, double start, double period) {
  return clock > start ? static_cast<std::uint64_t>(std::max(std::ceil((clock - start) / period), 1.0)) : 0;
}

/// The integral from 0 to `x` of a curve that repeats with a period of 1.
double area_under(const Curve& curve, double x);

}  // namespace mulli
