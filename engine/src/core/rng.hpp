#pragma once

#include <mulli/math.hpp>

#include <cstdint>

namespace mulli {

/// The output function of SplitMix64 (Steele, Lea and Flood 2014), with Stafford's constants.
inline std::uint64_t splitmix64(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// A SplitMix64 generator. Each pair of seed and number gives its own stream, so that each particle can have one.
class Rng {
 public:
  Rng(std::uint32_t seed, std::uint64_t number) : state_(splitmix64(splitmix64(seed + kGolden) + number)) {}

  /// Returns a uniform number in [0, 1). It takes the top 24 bits, which a float holds exactly.
  float unit() { return static_cast<float>(static_cast<std::int32_t>(splitmix64(state_ += kGolden) >> 40)) * 0x1p-24F; }
  float signed_unit() { return 2 * unit() - 1; }
  float within(const Range& range) { return range.min + (range.max - range.min) * unit(); }

 private:
  static constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;  ///< 2⁶⁴ over the golden ratio
  std::uint64_t state_;
};

}  // namespace mulli
