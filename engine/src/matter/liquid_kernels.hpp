#pragma once

#include "core/math.hpp"
#include "core/simd.hpp"

#include <span>

namespace mulli {

/// A vector and a number, as the kernels move them.
struct alignas(16) DropValue {
  vec3 vector{0};
  float number = 0;
};

/// kMaxLanes consecutive drops. Their lists of neighbours are interleaved, and padded with a drop that is far away.
struct DropBlock {
  std::uint32_t first = 0;
  std::span<const std::uint32_t> neighbours;  ///< as offsets in bytes among the values
};

/// Sums over each drop's neighbours. Places are in units of the range, and q is a distance in them.
struct LiquidKernels {
  /// Of Wendland's (1 − q)⁴(1 + 4q).
  void (*density)(const DropBlock&, const DropValue* places, DropValue* sums) = nullptr;
  /// Of (pᵢ + pⱼ)(1 − q)³(xᵢ − xⱼ), with the pressures beside the places.
  void (*pressure)(const DropBlock&, const DropValue* places, DropValue* sums) = nullptr;
  /// Of (1 − q)³(vⱼ − vᵢ).
  void (*viscosity)(const DropBlock&, const DropValue* places, const DropValue* velocities, DropValue* sums) = nullptr;
};

LiquidKernels choose_liquid_kernels(SimdTargets targets);

}  // namespace mulli
