#pragma once

#include "core/simd.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace mulli {

/// Cuts a large batch's bodies into tiles of consecutive indices, which tend to be neighbours. A second layer of tiles,
/// the seams, is shifted by half a tile and takes most of the constraints that cross.
///
/// Each constraint has one home. Along the bodies these are tile, seam, tile and so on, and the last takes the rest.
class Tiling {
 public:
  /// Of the bodies from 1 to this.
  explicit Tiling(std::uint32_t bodies = 0)
      : bodies_(bodies),
        tiles_(tiles_for(bodies)),
        scale_((std::uint64_t{2 * tiles_} << 32) / (bodies / kMaxLanes + 1)) {}

  [[nodiscard]] std::uint32_t bodies() const { return bodies_; }
  [[nodiscard]] std::uint32_t tiles() const { return tiles_; }
  [[nodiscard]] std::uint32_t rest() const { return tiles_ == 0 ? 0 : 2 * tiles_ - 1; }

  /// A home has the bodies from its own first to that of the next but one. It is a multiple of kMaxLanes.
  [[nodiscard]] std::uint32_t first_body_of(std::uint32_t home) const {
    const auto group = static_cast<std::uint32_t>(((std::uint64_t{home} << 32) + scale_ - 1) / scale_);
    return std::min(group, bodies_ / kMaxLanes + 1) * kMaxLanes;
  }

  /// A kinematic body's copy is in no tile, so what touches it goes with the rest.
  [[nodiscard]] std::uint32_t home_of(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t last = std::max(a, b);
    const std::uint32_t low = half_tile_of(std::min(a - 1, b - 1) + 1);  // body 0 is in every tile
    const std::uint32_t high = half_tile_of(last);
    const std::uint32_t near = low & (~1U | (high - low));  // within one half, the tile and not the seam
    return std::min(near | -static_cast<std::uint32_t>((high - low > 1) | (last > bodies_)), rest());
  }

 private:
  static constexpr std::uint32_t kSmallestTile = 128;
  /// So that there is work for several threads, as long as the tiles are not too small.
  static constexpr std::uint32_t kFewestTiles = 8;
  /// About as many bodies as fit in the second-level cache with their rows.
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
  std::uint64_t scale_;  ///< half tiles for each kMaxLanes bodies, times 2³²
};

}  // namespace mulli
