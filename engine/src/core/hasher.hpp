#pragma once

#include "core/math.hpp"

#include <bit>
#include <cstdint>
#include <span>

namespace mulli {

/// Accumulates a 64-bit hash of a sequence of numbers. Adding 0.0 to each turns −0 into +0, so that numbers that
/// compare equal have equal hashes.
class Hasher {
 public:
  void add(std::uint64_t bits) {
    value_ = (value_ ^ bits) * 0x9E3779B97F4A7C15;  // 2⁶⁴ over the golden ratio
    value_ ^= value_ >> 32;
  }
  void add(double x) { add(std::bit_cast<std::uint64_t>(x + 0.0)); }
  void add(const dvec3& v) {
    for (int axis = 0; axis < 3; ++axis) add(v[axis]);
  }
  void add(std::span<const float> values) {
    for (const float x : values) add(double{x});
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0x6D756C6C69;  ///< "mulli" in ASCII
};

}  // namespace mulli
