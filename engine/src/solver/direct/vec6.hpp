#pragma once

// These are the six-component vectors of the direct solver: three linear components, then three angular ones. Every
// sum runs in a fixed order, so the compiler's choice of instructions cannot change a result.

#include <array>

#define MULLI_UNROLL_SIX _Pragma("GCC unroll 6")

namespace mulli {

using Vec6 = std::array<double, 6>;
using Mat6 = std::array<Vec6, 6>;

/// Adds `scale` × `x` to the components of `y` from `first` up to `kEnd`.
template <int kEnd = 6>
[[gnu::always_inline]] inline void add_scaled(Vec6& y, const Vec6& x, double scale, int first = 0) {
  Vec6 sum;  // The compiler cannot know that `x` and `y` are distinct, so all the reads come first.
  MULLI_UNROLL_SIX
  for (int i = first; i < kEnd; ++i) sum[i] = y[i] + scale * x[i];
  MULLI_UNROLL_SIX
  for (int i = first; i < kEnd; ++i) y[i] = sum[i];
}

template <int kEnd = 6>
[[gnu::always_inline]] inline double dot(const Vec6& a, const Vec6& b) {
  if constexpr (kEnd == 3) return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

}  // namespace mulli
