#pragma once

#include <hwy/targets.h>

#include <cstddef>
#include <cstdint>

namespace mulli {

/// The largest lane count of any instruction set. Arrays that kernels loop over are padded to a multiple of it.
inline constexpr std::uint32_t kMaxLanes = 16;

/// The instruction sets that kernels may use: a set of Highway's target bits.
using SimdTargets = std::int64_t;

/// Returns the instruction sets that the processor supports, capped by the environment variable MULLI_SIMD. Throws
/// Error for an unknown value.
SimdTargets allowed_simd_targets();

/// Returns the index of the best of `targets` in a Highway dispatch table. Highway's own dispatch makes one choice for
/// the whole process; this lets each world make its own.
static inline std::size_t dispatch_index(SimdTargets targets) {
  hwy::ChosenTarget chosen;
  chosen.Update(targets);
  return chosen.GetIndex();
}

}  // namespace mulli

/// Selects the best allowed version of a function that was given to HWY_EXPORT.
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
#define MULLI_DISPATCH(function, targets) (static_cast<void>(targets), HWY_DISPATCH_TABLE(function)[0])
#else
#define MULLI_DISPATCH(function, targets) (HWY_DISPATCH_TABLE(function)[::mulli::dispatch_index(targets)])
#endif
