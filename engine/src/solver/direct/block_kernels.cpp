// The numerical part of BlockMatrix. It is plain code that is compiled for each instruction set, and does the same
// operations in the same order on all of them.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/direct/block_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/pool.hpp"
#include "solver/direct/block_kernels.hpp"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// Only the upper triangle of a diagonal block is read. A row starts at an even column, which suits pairs of doubles.
constexpr int first_column(int row) { return row & ~1; }

template <int kSize>
HWY_INLINE void factorise_diagonal(Mat6& block) {
  MULLI_UNROLL_SIX
  for (int p = 0; p < kSize; ++p) {
    // The matrix is the identity plus a positive semidefinite one, so a pivot below 1 is rounding error.
    const double inverse = 1 / std::max(block[p][p], 1.0);
    const Vec6 pivot_row = block[p];
    MULLI_UNROLL_SIX
    for (int q = p + 1; q < kSize; ++q) {
      block[p][q] = pivot_row[q] * inverse;
      add_scaled<kSize>(block[q], pivot_row, -block[p][q], first_column(q));
    }
    block[p][p] = inverse;
  }
}

/// Multiplies a block by L⁻¹. The entries reach 10¹⁰, so an explicit inverse of the diagonal block would lose the
/// masses to rounding, while substitution keeps them.
template <int kSize>
HWY_INLINE void substitute_forward(const Mat6& factors, Mat6& block) {
  MULLI_UNROLL_SIX
  for (int q = 1; q < kSize; ++q) {
    Vec6 row = block[q];
    MULLI_UNROLL_SIX
    for (int p = 0; p < q; ++p) add_scaled<kSize>(row, block[p], -factors[p][q]);
    block[q] = row;
  }
}

/// Adds the sum over the rows of left × rightᵀ. The vectors of `left` lie `stride` apart.
template <int kSize, bool kDiagonal, std::size_t kRows>
HWY_INLINE void add_block(Mat6& target, const Vec6* left, std::uint32_t stride, const std::array<Vec6, kRows>& right) {
  MULLI_UNROLL_SIX
  for (int r = 0; r < kSize; ++r) {
    Vec6 row = target[r];
    MULLI_UNROLL_SIX
    for (std::size_t k = 0; k < kRows; ++k)
      add_scaled<kSize>(row, right[k], left[k * stride][r], kDiagonal ? first_column(r) : 0);
    target[r] = row;
  }
}

/// Subtracts leftᵀ·D⁻¹·right.
template <int kSize, bool kDiagonal>
HWY_INLINE void subtract_product(Mat6& target, const Mat6& factors, const Mat6& left, const Mat6& right) {
  Mat6 scaled{};
  MULLI_UNROLL_SIX
  for (int p = 0; p < kSize; ++p) add_scaled<kSize>(scaled[p], right[p], -factors[p][p]);
  MULLI_UNROLL_SIX
  for (int r = 0; r < kSize; ++r) {
    Vec6 row = target[r];
    MULLI_UNROLL_SIX
    for (int p = 0; p < kSize; ++p) add_scaled<kSize>(row, scaled[p], left[p][r], kDiagonal ? first_column(r) : 0);
    target[r] = row;
  }
}

template <int kSize, std::size_t kRows>
void add_products(BlockStorage& matrix, const Coupling& coupling, const Vec6* jacobians,
                  const std::array<double, kRows>& gains) {
  const std::uint32_t count = coupling.count;
  const std::uint32_t* bodies = coupling.all_bodies();
  const std::uint32_t* block = coupling.all_blocks();
  for (std::uint32_t j = 0; j < count; ++j) {
    std::array<Vec6, kRows> scaled{};
    MULLI_UNROLL_SIX
    for (std::size_t k = 0; k < kRows; ++k) add_scaled<kSize>(scaled[k], jacobians[k * count + j], gains[k]);
    add_block<kSize, true>(matrix.diagonal[bodies[j]], jacobians + j, count, scaled);
    for (std::uint32_t i = 0; i < j; ++i)
      add_block<kSize, false>(matrix.blocks[*block++], jacobians + i, count, scaled);
  }
}

template <int kSize>
void factorise(BlockStorage& matrix) {
  const std::uint32_t* update = matrix.updates.data();
  for (std::uint32_t rank = 0; rank < matrix.order.size(); ++rank) {
    Mat6& factors = matrix.diagonal[matrix.order[rank]];
    factorise_diagonal<kSize>(factors);
    for (std::uint32_t j = matrix.starts[rank]; j < matrix.starts[rank + 1]; ++j) {
      substitute_forward<kSize>(factors, matrix.blocks[j]);
      subtract_product<kSize, true>(matrix.diagonal[matrix.columns[j]], factors, matrix.blocks[j], matrix.blocks[j]);
      for (std::uint32_t i = matrix.starts[rank]; i < j; ++i)
        subtract_product<kSize, false>(matrix.blocks[*update++], factors, matrix.blocks[i], matrix.blocks[j]);
    }
  }
}

template <int kSize>
void solve(const BlockStorage& matrix, std::span<Vec6> x) {
  const std::span<const std::uint32_t> order = matrix.order;
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    const Mat6& factors = matrix.diagonal[order[rank]];
    Vec6 y = x[order[rank]];
    MULLI_UNROLL_SIX
    for (int p = 0; p < kSize; ++p) {
      add_scaled<kSize>(y, factors[p], -y[p], p + 1);
      y[p] *= factors[p][p];
    }
    x[order[rank]] = y;
    for (std::uint32_t j = matrix.starts[rank]; j < matrix.starts[rank + 1]; ++j) {
      Vec6 other = x[matrix.columns[j]];
      MULLI_UNROLL_SIX
      for (int p = 0; p < kSize; ++p) add_scaled<kSize>(other, matrix.blocks[j][p], -y[p]);
      x[matrix.columns[j]] = other;
    }
  }
  for (std::uint32_t rank = count_of(order); rank-- > 0;) {
    const Mat6& factors = matrix.diagonal[order[rank]];
    Vec6 y = x[order[rank]];
    for (std::uint32_t j = matrix.starts[rank]; j < matrix.starts[rank + 1]; ++j) {
      MULLI_UNROLL_SIX
      for (int p = 0; p < kSize; ++p) y[p] -= factors[p][p] * dot<kSize>(matrix.blocks[j][p], x[matrix.columns[j]]);
    }
    MULLI_UNROLL_SIX
    for (int q = kSize - 1; q > 0; --q) {
      MULLI_UNROLL_SIX
      for (int p = 0; p < q; ++p) y[p] -= factors[p][q] * y[q];
    }
    x[order[rank]] = y;
  }
}

}  // namespace

BlockKernels block_kernels(bool turns) {
  if (turns) return {&add_products<6, 1>, &add_products<6, 3>, &factorise<6>, &solve<6>};
  return {&add_products<3, 1>, &add_products<3, 3>, &factorise<3>, &solve<3>};
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(block_kernels);

BlockKernels choose_block_kernels(SimdTargets targets, bool turns) {
  return MULLI_DISPATCH(block_kernels, targets)(turns);
}

}  // namespace mulli
#endif
