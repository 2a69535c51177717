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

  /// What is not a number, in a step that is breaking down, goes to the first cell.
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

/// Receives what a search has found, a few hundred at a time.
struct GridHarvest {
  const void* context = nullptr;
  void (*take)(const void* context, std::span<const std::uint32_t> found) = nullptr;
};

using GridSearch = void (*)(const GridCells&, const GridBall&, const GridHarvest&);

GridSearch choose_grid_search(SimdTargets targets);

/// Balls sorted by cell, so that a row of neighbouring cells is one run of memory.
class CellGrid {
 public:
  /// A cell is one mean diameter long in x, and `across` of them in y and z. Where a ball has few neighbours, wide
  /// cells make for fewer rows, each of which still fits in the lanes.
  explicit CellGrid(float across = 2) : across_(across) {}

  void build(const std::vector<GridBall>& balls);

  [[nodiscard]] const std::vector<GridBall>& sorted() const { return sorted_; }

  /// Calls `visit(index)`, in order of cell, for the sorted balls that overlap a probe and are smaller, or as large
  /// and at an index of `probe.item` or more.
  template <class Visit>
  void each_overlap(const GridBall& probe, const Visit& visit) const {
    search_(cells_, probe, {&visit, [](const void* context, std::span<const std::uint32_t> found) {
                              for (const std::uint32_t index : found) (*static_cast<const Visit*>(context))(index);
                            }});
  }

  /// Over all balls this gives each overlapping pair once, and nobody searches wider than twice their radius.
  template <class Visit>
  void each_smaller_neighbour(std::uint32_t index, const Visit& visit) const {
    each_overlap({sorted_[index].centre, sorted_[index].radius, index + 1}, visit);
  }

 private:
  void choose_cells(const std::vector<GridBall>& balls);

  float across_;
  GridSearch search_ = choose_grid_search(allowed_simd_targets());
  GridCells cells_;
  std::vector<std::uint32_t> homes_;  ///< the cell of each ball as it came
  std::vector<GridBall> sorted_;
};

}  // namespace mulli
