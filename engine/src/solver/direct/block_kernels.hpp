#pragma once

#include "core/simd.hpp"
#include "solver/direct/vec6.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace mulli {

/// The most bodies that a Coupling holds by itself. A joint or a contact has no more.
inline constexpr std::uint32_t kMaxRowBodies = 4;

/// The bodies that one constraint moves, and the blocks of the matrix that it adds to.
struct Coupling {
  std::uint32_t count = 0;
  std::array<std::uint32_t, kMaxRowBodies> bodies{};  ///< in the order of elimination
  std::array<std::uint32_t, 6> blocks{};              ///< for the pairs of them: (0, 1), (0, 2), (1, 2), (0, 3)…
  /// When there are more bodies, this points to them and then to their blocks, in storage that the constraint owns.
  const std::uint32_t* overflow = nullptr;

  [[nodiscard]] const std::uint32_t* all_bodies() const { return overflow != nullptr ? overflow : bodies.data(); }
  [[nodiscard]] const std::uint32_t* all_blocks() const {
    return overflow != nullptr ? overflow + count : blocks.data();
  }
};

/// The upper triangle of a BlockMatrix, with its rows in the order of elimination.
struct BlockStorage {
  std::span<const std::uint32_t> order;  ///< by rank: the body
  std::vector<std::uint32_t> starts;     ///< by rank: the first of its blocks right of the diagonal
  std::vector<std::uint32_t> columns;    ///< by block: the body of its column
  std::vector<std::uint32_t> updates;    ///< the blocks that the eliminations change, in the order that they do
  /// By body. Once factorised, a block holds 1/D on its diagonal and Lᵀ above it.
  std::vector<Mat6> diagonal;
  std::vector<Mat6> blocks;  ///< Once factorised, each has been multiplied by its row's L⁻¹.
};

/// These do what the methods of BlockMatrix say.
struct BlockKernels {
  void (*add_one)(BlockStorage&, const Coupling&, const Vec6*, const std::array<double, 1>&) = nullptr;
  void (*add_three)(BlockStorage&, const Coupling&, const Vec6*, const std::array<double, 3>&) = nullptr;
  void (*factorise)(BlockStorage&) = nullptr;
  void (*solve)(const BlockStorage&, std::span<Vec6>) = nullptr;
};

/// Unless `turns` is set, the kernels use only the 3×3 linear part of each block.
BlockKernels choose_block_kernels(SimdTargets targets, bool turns);

}  // namespace mulli
