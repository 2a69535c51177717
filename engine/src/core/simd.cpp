#include "core/simd.hpp"

#include <mulli/error.hpp>

#include <cstdlib>
#include <string>

namespace mulli {

SimdTargets allowed_simd_targets() {
  const char* variable = std::getenv("MULLI_SIMD");
  const std::string cap = variable != nullptr ? variable : "";
  constexpr SimdTargets kScalar = HWY_SCALAR | HWY_EMU128;
  // A name caps the width on any processor, so that one script serves them all. Highway's bits for ARM, whose number
  // grows with its version, lie between those for x86 and those for RISC-V.
  constexpr SimdTargets kArm = (2LL << HWY_HIGHEST_TARGET_BIT_ARM) - (2LL << HWY_HIGHEST_TARGET_BIT_X86);
  constexpr SimdTargets kFourLanes = HWY_SSE4 | kArm;
  const SimdTargets supported = hwy::SupportedTargets();
  if (cap.empty() || cap == "avx512") return supported;
  if (cap == "avx2") return supported & (kScalar | kFourLanes | HWY_AVX2);
  if (cap == "sse4" || cap == "neon") return supported & (kScalar | kFourLanes);
  if (cap == "scalar") return supported & kScalar;
  throw Error("MULLI_SIMD", "\"" + cap + "\" is not one of scalar, sse4, neon, avx2 and avx512");
}

}  // namespace mulli
