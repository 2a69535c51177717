#pragma once

#include "core/simd.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace mulli {

/// Divides a large batch's bodies into tiles of consecutive indices, which tend to be neighbours in space. A second
/// layer of tiles, the seams, is shifted by half a tile and takes most of the constraints that cross between tiles.
///
/// Each constraint belongs to one partition. In order of their bodies the partitions are tile, seam, tile and so on, so
/// even ones are tiles and odd ones seams. The last, `rest()`, takes the constraints that fit in neither.
class Tiling {
 public:
  /// Tiles the bodies with indices from 1 to `bodies`. Index 0 stands for every fixed body.
  explicit Tiling(std::uint32_t bodies = 0)
      : bodies_(bodies),
        tiles_(tiles_for(bodies)),
        scale_((std::uint64_t{2 * tiles_} << 32) / (bodies / kMaxLanes + 1)) {}

  [[nodiscard]] std::uint32_t bodies() const { return bodies_; }
  [[nodiscard]] std::uint32_t tiles() const { return tiles_; }
  [[nodiscard]] std::uint32_t rest() const { return tiles_ == 0 ? 0 : 2 * tiles_ - 1; }

  /// Returns a partition's first body, a multiple of kMaxLanes. Partition p has the bodies from first_body_of(p) up to
  /// first_body_of(p + 2).
  [[nodiscard]] std::uint32_t first_body_of(std::uint32_t partition) const {
    const auto group = static_cast<std::uint32_t>(((std::uint64_t{partition} << 32) + scale_ - 1) / scale_);
    return std::min(group, bodies_ / kMaxLanes + 1) * kMaxLanes;
  }

  /// Returns the partition of a constraint between two bodies. The solver's copy of a kinematic body has an index above
  /// `bodies()` and is in no tile, so its constraints go to `rest()`.
  [[nodiscard]] std::uint32_t partition_of(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t last = std::max(a, b);
    // Body 0 is in every tile. Subtracting 1 wraps it round to the largest index, so the minimum ignores it.
    const std::uint32_t low = half_tile_of(std::min(a - 1, b - 1) + 1);
    const std::uint32_t high = half_tile_of(last);
    // When both bodies are in the same half tile, clearing the low bit picks its tile instead of its seam.
    const std::uint32_t near = low & (~1U | (high - low));
    return std::min(near | -static_cast<std::uint32_t>((high - low > 1) | (last > bodies_)), rest());
  }

 private:
  static constexpr std::uint32_t kSmallestTile = 128;
  /// A batch gets at least this many tiles, to keep several threads busy, unless they would be below kSmallestTile.
  static constexpr std::uint32_t kFewestTiles = 8;
  /// About this many bodies fit in the L2 cache together with their constraint rows.
  static constexpr std::uint32_t kLargestTile = 3000;

  static std::uint32_t tiles_for(std::uint32_t bodies) {
    if (bodies < 2 * kSmallestTile) return 0;
    return std::max(std::min(std::bit_floor(bodies / kSmallestTile), kFewestTiles),
                    std::bit_ceil(bodies / kLargestTile + 1));
  }

  [[nodiscard]] std::uint32_t half_tile_of(std::uint32_t body) const {
    return static_cast<std::uint32_t>(body / kMaxLanes * scale_ >> 32);
  }

  std::uint32_t bodies_;
  std::uint32_t tiles_;
  std::uint64_t scale_;  ///< half tiles per kMaxLanes bodies, in 32.32 fixed point
};

}  // namespace mulli
