#pragma once

#include "core/math.hpp"
#include "core/simd.hpp"

#include <algorithm>

#include <cstdint>
#include <span>
#include <vector>

namespace mulli {

struct GridBall {
  vec3 centre{0};    ///< m
  float radius = 0;  ///< m
  std::uint32_t item = 0;
};

/// What the search kernel reads. The cells wrap around along each axis, which bounds their number however far apart
/// the balls are.
struct GridCells {
  vec3 lower{0};
  vec3 inverse_cell{1};
  glm::ivec3 size{1};  ///< powers of two
  std::vector<std::uint32_t> starts;
  std::vector<float> x, y, z, radius;  ///< of the sorted balls, padded by a vector's worth

  /// A coordinate that is NaN, in a simulation that is diverging, maps to the first cell.
  [[nodiscard]] glm::ivec3 cell_of(const vec3& point) const {
    const vec3 cell = (point - lower) * inverse_cell;
    const auto bounded = [](float at) { return static_cast<int>(std::min(1e9F, std::max(0.0F, at))); };
    return {bounded(cell.x), bounded(cell.y), bounded(cell.z)};
  }

  [[nodiscard]] std::uint32_t index_of(const glm::ivec3& cell) const {
    const glm::ivec3 wrapped = cell & (size - 1);
    return (wrapped.z * size.y + wrapped.y) * size.x + wrapped.x;
  }
};

/// Probes and sorted balls that overlap, by their indices, in order of probe and then of cell. Each array has a
/// vector's worth of room past the count.
struct GridPairs {
  std::uint32_t* probes = nullptr;
  std::uint32_t* balls = nullptr;
  std::uint32_t count = 0;
};

/// A callback that receives the pairs that a search has found, a few hundred at a time.
struct GridCallback {
  const void* context = nullptr;
  void (*take)(const void* context, const GridPairs& pairs) = nullptr;
};

struct GridProbes {
  std::span<const GridBall> balls;
  std::uint32_t first = 0;  ///< the index of the first
  bool own = false;         ///< whether they are the grid's own balls; a pair of equal radius is then found once
  float largest = 0;        ///< if it is given, the largest radius in the grid, and balls of any size are found; m
};

using GridSearch = void (*)(const GridCells&, const GridProbes&, const GridCallback&);

GridSearch choose_grid_search(SimdTargets targets);

/// Balls sorted by cell, so that a row of neighbouring cells is one run of memory.
class CellGrid {
 public:
  /// A cell is one mean diameter long in x, and `across` of them in y and z. Where a ball has few neighbours, wide
  /// cells make for fewer rows, each of which still fits in the lanes.
  explicit CellGrid(float across = 2) : across_(across) {}

  void build(const std::vector<GridBall>& balls);

  [[nodiscard]] const std::vector<GridBall>& sorted() const { return sorted_; }

  /// Calls `take(pairs)` with each probe and the balls that overlap it and are no larger, or as GridProbes says.
  template <class Take>
  void search(const GridProbes& probes, const Take& take) const {
    search_(cells_, probes,
            {&take, [](const void* context, const GridPairs& pairs) { (*static_cast<const Take*>(context))(pairs); }});
  }

  /// As `search`, but calls `visit(probe, ball)` for each pair.
  template <class Visit>
  void each_overlap(const GridProbes& probes, const Visit& visit) const {
    search(probes, [&](const GridPairs pairs) {
      for (std::uint32_t at = 0; at < pairs.count; ++at) visit(pairs.probes[at], pairs.balls[at]);
    });
  }

  /// The grid's own balls as probes. Over all of them each overlapping pair is found once, by its larger ball, so no
  /// ball searches farther than twice its radius.
  [[nodiscard]] GridProbes own(std::uint32_t begin, std::uint32_t end) const {
    return {std::span(sorted_).subspan(begin, end - begin), begin, true};
  }

 private:
  void choose_cells(const std::vector<GridBall>& balls);

  float across_;
  GridSearch search_ = choose_grid_search(allowed_simd_targets());
  GridCells cells_;
  std::vector<std::uint32_t> cell_indices_;  ///< the cell of each ball as it came
  std::vector<GridBall> sorted_;
};

}  // namespace mulli
