#pragma once

#include "solver/colouring.hpp"

namespace mulli {

/// A batch's constraints, in the order in which they are solved.
///
/// A large batch's bodies are cut into tiles of consecutive indices, which tend to be neighbours. One thread colours
/// and sweeps the constraints inside a tile, in its own cache and with no barrier between colours. A second layer of
/// tiles, shifted by half, takes most of those that cross. The rest are shared out colour by colour.
class Rows {
 public:
  /// Bodies from 1 to `dynamic_bodies` can be shared by constraints; the others never are, or are never written.
  void clear(std::uint32_t dynamic_bodies);

  void add(RowKind kind, const RowRef& ref) {
    if (tiles_ == 0) return rest_.add(kind, ref);
    const std::uint32_t a = half_tile_of(ref.a - 1 < bodies_ ? ref.a : ref.b);
    const std::uint32_t b = half_tile_of(ref.b - 1 < bodies_ ? ref.b : ref.a);
    Colouring& home = a / 2 == b / 2               ? layers_[a / 2]
                      : (a + 1) / 2 == (b + 1) / 2 ? layers_[tiles_ + (a - 1) / 2]
                                                   : rest_;
    home.add(kind, ref);
  }

  void pack(const Kernels& kernels, ThreadPool& pool);
  void run(Pass pass, const Sweep& sweep, ThreadPool& pool) const;

 private:
  [[nodiscard]] std::uint32_t half_tile_of(std::uint32_t body) const {
    return static_cast<std::uint32_t>((body - 1) * scale_ >> 32);
  }
  [[nodiscard]] std::uint32_t first_body_of(std::uint32_t half_tile) const {
    return static_cast<std::uint32_t>(((std::uint64_t{half_tile} << 32) + scale_ - 1) / scale_) + 1;
  }

  std::uint32_t bodies_ = 0;
  std::uint32_t tiles_ = 0;
  std::uint64_t scale_ = 0;        ///< half tiles for each body, times 2³²
  std::vector<Colouring> layers_;  ///< the tiles, and then those between them
  Colouring rest_;
};

}  // namespace mulli
