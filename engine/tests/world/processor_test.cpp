#include "core/float_mode.hpp"
#include "core/simd.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>
#include <limits>

namespace mulli {
namespace {

TEST(Processor, SubnormalsAreFlushedWhileTheModeLasts) {
  const auto bits_of_half = [](float value) {
    const volatile float operand = value;
    const volatile float half = operand * 0.5F;
    return std::bit_cast<std::uint32_t>(float{half});
  };
  {
    const FloatMode mode;
    EXPECT_EQ(bits_of_half(std::numeric_limits<float>::min()), 0U);
  }
  EXPECT_NE(bits_of_half(std::numeric_limits<float>::min()), 0U);
}

TEST(Processor, NeonAndSse4BothNameTheTargetsOfFourLanes) {
  const auto allowed = [](const char* name) {
    setenv("MULLI_SIMD", name, 1);
    const SimdTargets targets = allowed_simd_targets();
    unsetenv("MULLI_SIMD");
    return targets;
  };
  EXPECT_EQ(allowed("neon"), allowed("sse4"));
  EXPECT_EQ(allowed("neon") & (HWY_NEON | HWY_SSE4 | HWY_AVX2), allowed("") & (HWY_NEON | HWY_SSE4));
}

}  // namespace
}  // namespace mulli
