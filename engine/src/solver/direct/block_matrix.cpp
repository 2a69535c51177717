#include "solver/direct/block_matrix.hpp"

#include "core/pool.hpp"

#include <algorithm>
#include <cstring>

namespace mulli {
namespace {

/// Only the upper triangle of a diagonal block is read. A row starts at an even column, which suits pairs of doubles.
constexpr int first_column(int row) { return row & ~1; }

template <int kSize>
[[gnu::always_inline]] inline void factorise_diagonal(Mat6& block) {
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
[[gnu::always_inline]] inline void substitute_forward(const Mat6& factors, Mat6& block) {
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
[[gnu::always_inline]] inline void add_block(Mat6& target, const Vec6* left, std::uint32_t stride,
                                             const std::array<Vec6, kRows>& right) {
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
[[gnu::always_inline]] inline void subtract_product(Mat6& target, const Mat6& factors, const Mat6& left,
                                                    const Mat6& right) {
  MULLI_UNROLL_SIX
  for (int r = 0; r < kSize; ++r) {
    Vec6 row = target[r];
    MULLI_UNROLL_SIX
    for (int p = 0; p < kSize; ++p)
      add_scaled<kSize>(row, right[p], -left[p][r] * factors[p][p], kDiagonal ? first_column(r) : 0);
    target[r] = row;
  }
}

}  // namespace

std::uint32_t BlockMatrix::block_of(std::uint32_t first, std::uint32_t second) const {
  for (std::uint32_t block = starts_[ranks_[first]]; block < starts_[ranks_[first] + 1]; ++block) {
    if (columns_[block] == second) return block;
  }
  return kNone;
}

bool BlockMatrix::couples(std::uint32_t a, std::uint32_t b) const {
  return (ranks_[a] < ranks_[b] ? block_of(a, b) : block_of(b, a)) != kNone;
}

void BlockMatrix::analyse(std::uint32_t bodies, std::span<const NodePair> pairs, bool turns) {
  turns_ = turns;
  if (bodies == ranks_.size() && std::ranges::equal(pairs, pairs_)) return;
  pairs_.assign(pairs.begin(), pairs.end());
  ordering_.compute(bodies, pairs);
  ranks_.resize(bodies);
  for (std::uint32_t rank = 0; rank < bodies; ++rank) ranks_[ordering_.order()[rank]] = rank;
  starts_.assign(1, 0);
  columns_.clear();
  for (const std::uint32_t body : ordering_.order()) {
    const std::span<const std::uint32_t> later = ordering_.later_neighbours(body);
    columns_.insert(columns_.end(), later.begin(), later.end());
    std::sort(columns_.begin() + starts_.back(), columns_.end(),
              [&](std::uint32_t a, std::uint32_t b) { return ranks_[a] < ranks_[b]; });
    starts_.push_back(count_of(columns_));
  }
  updates_.clear();
  for (std::uint32_t rank = 0; rank < bodies; ++rank) {
    for (std::uint32_t j = starts_[rank]; j < starts_[rank + 1]; ++j) {
      for (std::uint32_t i = starts_[rank]; i < j; ++i) updates_.push_back(block_of(columns_[i], columns_[j]));
    }
  }
  diagonal_.resize(bodies);
  blocks_.resize(columns_.size());
}

Coupling BlockMatrix::coupling(std::span<const std::uint32_t> bodies) const {
  Coupling result{count_of(bodies)};
  for (const std::uint32_t body : bodies)
    result.bodies[std::ranges::count_if(bodies, [&](std::uint32_t other) { return ranks_[other] < ranks_[body]; })] =
        body;
  std::uint32_t pair = 0;
  for (std::uint32_t j = 1; j < result.count; ++j) {
    for (std::uint32_t i = 0; i < j; ++i) result.blocks[pair++] = block_of(result.bodies[i], result.bodies[j]);
  }
  return result;
}

void BlockMatrix::set_identity() {
  if (!blocks_.empty()) std::memset(blocks_.data(), 0, blocks_.size() * sizeof(Mat6));
  std::memset(diagonal_.data(), 0, diagonal_.size() * sizeof(Mat6));
  for (Mat6& block : diagonal_) {
    MULLI_UNROLL_SIX
    for (int i = 0; i < 6; ++i) block[i][i] = 1;
  }
}

template <int kSize, std::size_t kRows>
void BlockMatrix::add_products(const Coupling& coupling, const Vec6* jacobians,
                               const std::array<double, kRows>& gains) {
  const std::uint32_t count = coupling.count;
  std::uint32_t pair = 0;
  for (std::uint32_t j = 0; j < count; ++j) {
    std::array<Vec6, kRows> scaled{};
    MULLI_UNROLL_SIX
    for (std::size_t k = 0; k < kRows; ++k) add_scaled<kSize>(scaled[k], jacobians[k * count + j], gains[k]);
    add_block<kSize, true>(diagonal_[coupling.bodies[j]], jacobians + j, count, scaled);
    for (std::uint32_t i = 0; i < j; ++i)
      add_block<kSize, false>(blocks_[coupling.blocks[pair++]], jacobians + i, count, scaled);
  }
}

template <int kSize>
void BlockMatrix::factorise() {
  const std::uint32_t* update = updates_.data();
  for (std::uint32_t rank = 0; rank < ranks_.size(); ++rank) {
    Mat6& factors = diagonal_[ordering_.order()[rank]];
    factorise_diagonal<kSize>(factors);
    for (std::uint32_t j = starts_[rank]; j < starts_[rank + 1]; ++j) {
      substitute_forward<kSize>(factors, blocks_[j]);
      subtract_product<kSize, true>(diagonal_[columns_[j]], factors, blocks_[j], blocks_[j]);
      for (std::uint32_t i = starts_[rank]; i < j; ++i)
        subtract_product<kSize, false>(blocks_[*update++], factors, blocks_[i], blocks_[j]);
    }
  }
}

template <int kSize>
void BlockMatrix::solve(std::span<Vec6> x) const {
  const std::span<const std::uint32_t> order = ordering_.order();
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    const Mat6& factors = diagonal_[order[rank]];
    Vec6 y = x[order[rank]];
    MULLI_UNROLL_SIX
    for (int p = 0; p < kSize; ++p) {
      add_scaled<kSize>(y, factors[p], -y[p], p + 1);
      y[p] *= factors[p][p];
    }
    x[order[rank]] = y;
    for (std::uint32_t j = starts_[rank]; j < starts_[rank + 1]; ++j) {
      Vec6 other = x[columns_[j]];
      MULLI_UNROLL_SIX
      for (int p = 0; p < kSize; ++p) add_scaled<kSize>(other, blocks_[j][p], -y[p]);
      x[columns_[j]] = other;
    }
  }
  for (std::uint32_t rank = count_of(order); rank-- > 0;) {
    const Mat6& factors = diagonal_[order[rank]];
    Vec6 y = x[order[rank]];
    for (std::uint32_t j = starts_[rank]; j < starts_[rank + 1]; ++j) {
      MULLI_UNROLL_SIX
      for (int p = 0; p < kSize; ++p) y[p] -= factors[p][p] * dot<kSize>(blocks_[j][p], x[columns_[j]]);
    }
    MULLI_UNROLL_SIX
    for (int q = kSize - 1; q > 0; --q) {
      MULLI_UNROLL_SIX
      for (int p = 0; p < q; ++p) y[p] -= factors[p][q] * y[q];
    }
    x[order[rank]] = y;
  }
}

void BlockMatrix::add_outer_product(const Coupling& coupling, const Vec6* jacobian, double gain) {
  turns_ ? add_products<6>(coupling, jacobian, std::array{gain})
         : add_products<3>(coupling, jacobian, std::array{gain});
}

void BlockMatrix::add_outer_products(const Coupling& coupling, const Vec6* jacobians,
                                     const std::array<double, 3>& gains) {
  turns_ ? add_products<6>(coupling, jacobians, gains) : add_products<3>(coupling, jacobians, gains);
}

void BlockMatrix::factorise() { turns_ ? factorise<6>() : factorise<3>(); }
void BlockMatrix::solve(std::span<Vec6> x) const { turns_ ? solve<6>(x) : solve<3>(x); }

}  // namespace mulli
