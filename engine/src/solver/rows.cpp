#include "solver/rows.hpp"

#include <bit>

namespace mulli {
namespace {

constexpr std::uint32_t kFewestTiled = 1024;
constexpr std::uint32_t kFewestTiles = 8;

/// About as many bodies as fit in the second-level cache with their rows.
constexpr std::uint32_t kLargestTile = 3000;

}  // namespace

void Rows::clear(std::uint32_t dynamic_bodies) {
  bodies_ = dynamic_bodies;
  tiles_ = bodies_ < kFewestTiled ? 0 : std::max(kFewestTiles, std::bit_ceil(bodies_ / kLargestTile + 1));
  rest_.clear();
  if (tiles_ == 0) return;
  scale_ = (std::uint64_t{2 * tiles_} << 32) / bodies_;
  layers_.resize(std::max<std::size_t>(layers_.size(), 2 * tiles_ - 1));
  for (Colouring& tile : layers_) tile.clear();
}

void Rows::pack(const Kernels& kernels, ThreadPool& pool) {
  pool.run(std::max(2 * tiles_, 1U), [&](std::uint32_t task, int) {
    if (task == 0) return rest_.pack(1, bodies_, kernels);
    // In order along the bodies, so that each thread packs the tiles that it will sweep.
    const std::uint32_t half = task - 1;
    const std::uint32_t first = first_body_of(half);
    const std::uint32_t end = std::min(first_body_of(half + 2), bodies_ + 1);
    layers_[half % 2 * tiles_ + half / 2].pack(first, end - first, kernels);
  });
}

void Rows::run(Pass pass, const Sweep& sweep, ThreadPool& pool) const {
  if (tiles_ > 0) {
    pool.run(tiles_, [&](std::uint32_t tile, int) { layers_[tile].run(pass, sweep); });
    pool.run(tiles_ - 1, [&](std::uint32_t tile, int) { layers_[tiles_ + tile].run(pass, sweep); });
  }
  rest_.run(pass, sweep, pool);
}

}  // namespace mulli
