#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/broad_phase/cell_grid.cpp"
#include <hwy/foreach_target.h>

#include "collision/broad_phase/cell_grid.hpp"
#include "core/wide_int-inl.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// The outcome of testing one vector's worth of balls.
struct Tested {
  std::uint32_t probe;
  std::uint32_t begin;
  std::uint32_t near;  ///< a bit for each lane
};

constexpr std::size_t kMostTested = 256;

// Compacts the results and passes them on. This is separate from the tests, so that no test has to wait for the number
// of hits of the one before.
HWY_NOINLINE void report_pairs(std::span<const Tested> tests, const GridCallback& callback) {
  std::array<std::uint32_t, (kMostTested + 1) * kLanes> probes, balls;
  std::uint32_t count = 0;
  for (const Tested& test : tests) {
    store(splat_int(test.probe), &probes[count]);
    count += compress_store(test.near, iota_from(test.begin), &balls[count]);
  }
  callback.take(callback.context, {probes.data(), balls.data(), count});
}

/// Calls `scan(begin, end)` for each run of sorted balls that may hold one whose centre is within `range` (m) of this.
template <class Scan>
HWY_INLINE void each_row(const GridCells& cells, const GridBall& ball, float range, const Scan& scan) {
  const glm::ivec3 size = cells.size;
  const glm::ivec3 low = cells.cell_of(ball.centre - range);
  const glm::ivec3 span = glm::min(cells.cell_of(ball.centre + range) - low + 1, size);
  const int first = low.x & (size.x - 1);
  const int last = std::min(first + span.x, size.x);
  for (int z = low.z; z < low.z + span.z; ++z) {
    const std::uint32_t* plane = cells.starts.data() + (z & (size.z - 1)) * size.y * size.x;
    for (int y = low.y; y < low.y + span.y; ++y) {
      const std::uint32_t* row = plane + (y & (size.y - 1)) * size.x;
      scan(row[first], row[last]);
      if (first + span.x > size.x) scan(row[0], row[first + span.x - size.x]);
    }
  }
}

HWY_FLATTEN void search_grid(const GridCells& cells, const GridProbes& probes, const GridCallback& callback) {
  const float *xs = cells.x.data(), *ys = cells.y.data(), *zs = cells.z.data(), *radii = cells.radius.data();
  std::array<Tested, kMostTested> tests;
  std::size_t count = 0;
  std::uint32_t probe = probes.first;
  for (const GridBall& ball : probes.balls) {
    const Wide3 centre = splat(ball.centre);
    const Wide own = ball.radius;
    const WideInt before_first = splat_int(probes.own ? probe : -1U);
    const Wide limit = probes.largest > 0 ? kUnlimited : ball.radius;
    each_row(cells, ball, ball.radius + (probes.largest > 0 ? probes.largest : ball.radius),
             [&](std::uint32_t begin, std::uint32_t end) HWY_ATTR {
               do {
                 const WideInt index = iota_from(begin);
                 const Wide3 apart = Wide3{load(xs + begin), load(ys + begin), load(zs + begin)} - centre;
                 const Wide radius = load(radii + begin);
                 const Mask later = both(hn::Eq(radius.raw, own.raw), less(before_first, index));
                 const Mask near =
                     both(dot(apart, apart) < (radius + own) * (radius + own), hn::Or(radius < limit, later));
                 const std::uint32_t found = mask_bits(both(near, less(index, splat_int(end))));
                 tests[count] = {probe, begin, found};
                 count += found != 0 ? 1 : 0;
                 if (count == kMostTested) report_pairs({tests.data(), std::exchange(count, 0)}, callback);
                 begin += kLanes;
               } while (begin < end);
             });
    ++probe;
  }
  report_pairs({tests.data(), count}, callback);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(search_grid);

GridSearch choose_grid_search(SimdTargets targets) { return MULLI_DISPATCH(search_grid, targets); }

// The cells' size and corner are rounded, so that balls at rest keep their order while others move.
void CellGrid::choose_cells(const std::vector<GridBall>& balls) {
  vec3 lower = balls.front().centre;
  vec3 upper = lower;
  double radii = 0;
  for (const GridBall& ball : balls) {
    lower = glm::min(lower, ball.centre);
    upper = glm::max(upper, ball.centre);
    radii += ball.radius;
  }
  constexpr std::uint32_t kThreeBits = 0xFFF00000;  // of the mantissa
  const auto inverse = static_cast<float>(static_cast<double>(balls.size()) / (2 * std::max(radii, 1e-6)));
  cells_.inverse_cell =
      std::bit_cast<float>(std::bit_cast<std::uint32_t>(inverse) & kThreeBits) / vec3(1, across_, across_);
  cells_.lower = glm::floor(lower * cells_.inverse_cell) / cells_.inverse_cell;
  const glm::uvec3 needed = glm::min(cells_.cell_of(upper), 1023) + 1;
  glm::ivec3& size = cells_.size = {std::bit_ceil(needed.x), std::bit_ceil(needed.y), std::bit_ceil(needed.z)};
  while (static_cast<std::size_t>(size.x) * size.y * size.z > 8 * balls.size()) {
    *std::max_element(&size[0], &size[0] + 3) /= 2;
  }
}

void CellGrid::build(const std::vector<GridBall>& balls) {
  sorted_.resize(balls.size());
  if (balls.empty()) return;
  choose_cells(balls);
  std::vector<std::uint32_t>& starts = cells_.starts;
  starts.reserve(8 * balls.size() + 2);
  starts.assign(static_cast<std::size_t>(cells_.size.x) * cells_.size.y * cells_.size.z + 2, 0);
  cell_indices_.resize(balls.size());
  for (std::size_t ball = 0; ball < balls.size(); ++ball) {
    cell_indices_[ball] = cells_.index_of(cells_.cell_of(balls[ball].centre));
    ++starts[cell_indices_[ball] + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t ball = 0; ball < balls.size(); ++ball) sorted_[starts[cell_indices_[ball] + 1]++] = balls[ball];
  for (std::vector<float>* values : {&cells_.x, &cells_.y, &cells_.z, &cells_.radius})
    values->resize(balls.size() + kMaxLanes);
  for (std::size_t index = 0; index < sorted_.size(); ++index) {
    cells_.x[index] = sorted_[index].centre.x;
    cells_.y[index] = sorted_[index].centre.y;
    cells_.z[index] = sorted_[index].centre.z;
    cells_.radius[index] = sorted_[index].radius;
  }
}

}  // namespace mulli
#endif
