#pragma once

#include "core/float4.hpp"
#include "geometry/box_sweep.hpp"

#include <array>

namespace mulli {

/// Four boxes in SIMD lanes: the children of a node of a tree. An unused lane has an inverted box.
struct Aabb4 {
  std::array<Float4, 3> lower{splat(kUnlimited), splat(kUnlimited), splat(kUnlimited)};
  std::array<Float4, 3> upper{splat(-kUnlimited), splat(-kUnlimited), splat(-kUnlimited)};

  /// The same box in every lane.
  static Aabb4 repeat(const Aabb& box) {
    return {{splat(box.lower.x), splat(box.lower.y), splat(box.lower.z)},
            {splat(box.upper.x), splat(box.upper.y), splat(box.upper.z)}};
  }

  [[nodiscard]] Aabb box(int lane) const {
    return {{lower[0][lane], lower[1][lane], lower[2][lane]}, {upper[0][lane], upper[1][lane], upper[2][lane]}};
  }

  void set_box(int lane, const Aabb& box) {
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis][lane] = box.lower[axis];
      upper[axis][lane] = box.upper[axis];
    }
  }

  /// The box around all four.
  [[nodiscard]] Aabb bounds() const {
    return {{least_lane(lower[0]), least_lane(lower[1]), least_lane(lower[2])},
            {greatest_lane(upper[0]), greatest_lane(upper[1]), greatest_lane(upper[2])}};
  }

  /// Gives a bit for each lane whose box overlaps the other's.
  [[nodiscard]] unsigned test(const Aabb4& other) const {
    return lane_bits((lower[0] <= other.upper[0]) & (lower[1] <= other.upper[1]) & (lower[2] <= other.upper[2]) &
                     (other.lower[0] <= upper[0]) & (other.lower[1] <= upper[1]) & (other.lower[2] <= upper[2]));
  }

  /// Gives a bit for each lane whose box a moving box hits, by the slab test. The bit of an unused lane may be set.
  [[nodiscard]] unsigned test(const BoxSweep& sweep) const {
    Float4 enter = splat(0);
    Float4 leave = splat(1);
    for (int axis = 0; axis < 3; ++axis) {
      const Float4 first = (lower[axis] - sweep.box.upper[axis]) * sweep.inverse[axis];
      const Float4 second = (upper[axis] - sweep.box.lower[axis]) * sweep.inverse[axis];
      enter = max4(enter, min4(first, second));
      leave = min4(leave, max4(first, second));
    }
    return lane_bits(enter <= leave);
  }
};

}  // namespace mulli
