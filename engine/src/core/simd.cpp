#include "core/simd.hpp"

#include <mulli/error.hpp>

#include <cstdlib>
#include <string>

namespace mulli {

SimdTargets allowed_simd_targets() {
  const char* variable = std::getenv("MULLI_SIMD");
  const std::string cap = variable != nullptr ? variable : "";
  constexpr SimdTargets kScalar = HWY_SCALAR | HWY_EMU128;
  const SimdTargets supported = hwy::SupportedTargets();
  if (cap.empty() || cap == "avx512") return supported;
  if (cap == "avx2") return supported & (kScalar | HWY_SSE4 | HWY_AVX2);
  if (cap == "sse4") return supported & (kScalar | HWY_SSE4);
  if (cap == "scalar") return supported & kScalar;
  throw Error("MULLI_SIMD", "\"" + cap + "\" is not one of scalar, sse4, avx2 and avx512");
}

}  // namespace mulli
