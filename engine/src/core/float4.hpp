#pragma once

#include "core/math.hpp"

#include <cstdint>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace mulli {

/// A four-lane vector in the compiler's own vector type. It is for code that is naturally four wide, and too short to
/// pay for a run-time dispatch on the instruction set.
using Float4 = float __attribute__((vector_size(16)));
using Mask4 = std::int32_t __attribute__((vector_size(16)));

inline Float4 splat(float x) { return Float4{x, x, x, x}; }
inline Float4 load4(const float* from) { return Float4{from[0], from[1], from[2], from[3]}; }
inline Float4 to_lanes(const vec3& v) { return Float4{v.x, v.y, v.z, 0}; }
inline vec3 from_lanes(Float4 v) { return {v[0], v[1], v[2]}; }
inline Float4 min4(Float4 a, Float4 b) { return a < b ? a : b; }
inline Float4 max4(Float4 a, Float4 b) { return a > b ? a : b; }
inline Float4 abs4(Float4 a) { return reinterpret_cast<Float4>(reinterpret_cast<Mask4>(a) & 0x7FFFFFFF); }
/// Returns the magnitude of `a` with the sign of `b`.
inline Float4 copysign4(Float4 a, Float4 b) {
  return reinterpret_cast<Float4>(reinterpret_cast<Mask4>(abs4(a)) | (reinterpret_cast<Mask4>(b) & INT32_MIN));
}
inline Float4 clamp4(Float4 a, Float4 limit) { return max4(min4(a, limit), -limit); }
/// Permutes the lanes (x, y, z, w) to (y, z, x, w), as a cross product needs.
inline Float4 cycled(Float4 a) { return __builtin_shufflevector(a, a, 1, 2, 0, 3); }

/// Returns the sum of each vector's lanes.
inline Float4 lane_sums(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 first = __builtin_shufflevector(a, b, 0, 4, 1, 5) + __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Float4 second = __builtin_shufflevector(c, d, 0, 4, 1, 5) + __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return __builtin_shufflevector(first, second, 0, 1, 4, 5) + __builtin_shufflevector(first, second, 2, 3, 6, 7);
}

inline float least_lane(Float4 a) {
  a = min4(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
  return min4(a, __builtin_shufflevector(a, a, 1, 0, 3, 2))[0];
}

inline float greatest_lane(Float4 a) {
  a = max4(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
  return max4(a, __builtin_shufflevector(a, a, 1, 0, 3, 2))[0];
}

#if defined(__SSE__)
inline Float4 sqrt4(Float4 a) { return _mm_sqrt_ps(a); }
/// Packs a mask into an integer, with lane i in bit i.
inline unsigned lane_bits(Mask4 mask) { return _mm_movemask_ps(reinterpret_cast<Float4>(mask)); }
#else
inline Float4 sqrt4(Float4 a) { return Float4{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])}; }
inline unsigned lane_bits(Mask4 mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
#endif

}  // namespace mulli
