#pragma once

#include "core/math.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace mulli {

struct GridBall {
  vec3 centre{0};    ///< m
  float radius = 0;  ///< m
  std::uint32_t item = 0;
};

/// Balls sorted by cell, so that a row of neighbouring cells is one run of memory.
///
/// The cells wrap around along each axis, which bounds their number however far apart the balls are.
class CellGrid {
 public:
  void build(const std::vector<GridBall>& balls);

  [[nodiscard]] const std::vector<GridBall>& sorted() const { return sorted_; }

  /// Calls `visit(other)` for the sorted balls that overlap the one at `index` and are smaller, or as large and
  /// later. Over all balls this gives each overlapping pair once, and nobody searches wider than twice their radius.
  template <class Visit>
  void each_smaller_neighbour(std::uint32_t index, const Visit& visit) const {
    const GridBall ball = sorted_[index];
    const auto scan = [&](std::uint32_t begin, std::uint32_t end) {
      for (std::uint32_t other = begin; other < end; ++other) {
        const GridBall& near = sorted_[other];
        if (length_squared(near.centre - ball.centre) > square(ball.radius + near.radius)) continue;
        if (near.radius < ball.radius || (near.radius == ball.radius && other > index)) visit(other);
      }
    };
    const glm::ivec3 low = cell_of(ball.centre - 2 * ball.radius);
    const glm::ivec3 span = glm::min(cell_of(ball.centre + 2 * ball.radius) - low + 1, size_);
    const int first = low.x & (size_.x - 1);
    for (int z = low.z; z < low.z + span.z; ++z) {
      for (int y = low.y; y < low.y + span.y; ++y) {
        const std::uint32_t* row = &starts_[index_of({0, y, z})];
        scan(row[first], row[std::min(first + span.x, size_.x)]);
        if (first + span.x > size_.x) scan(row[0], row[first + span.x - size_.x]);
      }
    }
  }

 private:
  [[nodiscard]] glm::ivec3 cell_of(const vec3& point) const {
    return glm::clamp((point - lower_) * inverse_cell_, 0.0F, 1e9F);
  }

  [[nodiscard]] std::uint32_t index_of(const glm::ivec3& cell) const {
    const glm::ivec3 wrapped = cell & (size_ - 1);
    return (wrapped.z * size_.y + wrapped.y) * size_.x + wrapped.x;
  }

  void choose_cells(const std::vector<GridBall>& balls);

  vec3 lower_{0};
  float inverse_cell_ = 1;
  glm::ivec3 size_{1};  ///< powers of two
  std::vector<std::uint32_t> starts_;
  std::vector<GridBall> sorted_;
};

}  // namespace mulli
