#pragma once

// These are the six-component vectors of the direct solver: three linear components, then three angular ones. Every
// sum runs in a fixed order, so the compiler's choice of instructions cannot change a result.

#include <array>

#define MULLI_UNROLL_SIX _Pragma("GCC unroll 6")

namespace mulli {

using Vec6 = std::array<double, 6>;
using Mat6 = std::array<Vec6, 6>;

/// Two doubles, which every supported processor has in one register. The compiler does not find these pairs by itself.
using DoublePair = double __attribute__((vector_size(16), aligned(8)));

[[gnu::always_inline]] inline DoublePair& pair_at(Vec6& v, int index) {
  return *reinterpret_cast<DoublePair*>(&v[index]);
}
[[gnu::always_inline]] inline DoublePair pair_at(const Vec6& v, int index) {
  return *reinterpret_cast<const DoublePair*>(&v[index]);
}

/// Adds `scale` × `x` to the components of `y` from `first` up to `kEnd`.
template <int kEnd = 6>
[[gnu::always_inline]] inline void add_scaled(Vec6& y, const Vec6& x, double scale, int first = 0) {
  MULLI_UNROLL_SIX
  for (int i = 0; i < kEnd; i += 2) {
    if (i >= first && i + 1 < kEnd) {
      pair_at(y, i) += pair_at(x, i) * scale;
    } else if (const int single = i + 1 < kEnd ? i + 1 : i; single >= first) {
      y[single] += scale * x[single];
    }
  }
}

/// Returns the products of the components, summed into a pair.
[[gnu::always_inline]] inline DoublePair pair_products(const Vec6& a, const Vec6& b) {
  return pair_at(a, 0) * pair_at(b, 0) + pair_at(a, 2) * pair_at(b, 2) + pair_at(a, 4) * pair_at(b, 4);
}

template <int kEnd = 6>
[[gnu::always_inline]] inline double dot(const Vec6& a, const Vec6& b) {
  if constexpr (kEnd == 3) return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const DoublePair sums = pair_products(a, b);
  return sums[0] + sums[1];
}

}  // namespace mulli
