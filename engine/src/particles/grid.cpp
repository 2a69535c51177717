#include "particles/grid.hpp"

#include <bit>
#include <numeric>

namespace mulli {

void CellGrid::choose_cells(const std::vector<GridBall>& balls) {
  vec3 upper = lower_ = balls.front().centre;
  double radii = 0;
  for (const GridBall& ball : balls) {
    lower_ = glm::min(lower_, ball.centre);
    upper = glm::max(upper, ball.centre);
    radii += ball.radius;
  }
  inverse_cell_ = static_cast<float>(static_cast<double>(balls.size()) / (2 * std::max(radii, 1e-6)));
  const glm::uvec3 needed = glm::min(cell_of(upper), 1023) + 1;
  size_ = {std::bit_ceil(needed.x), std::bit_ceil(needed.y), std::bit_ceil(needed.z)};
  while (static_cast<std::size_t>(size_.x) * size_.y * size_.z > 8 * balls.size()) {
    *std::max_element(&size_[0], &size_[0] + 3) /= 2;
  }
}

void CellGrid::build(const std::vector<GridBall>& balls) {
  sorted_.resize(balls.size());
  if (balls.empty()) return;
  choose_cells(balls);
  starts_.assign(static_cast<std::size_t>(size_.x) * size_.y * size_.z + 2, 0);
  for (const GridBall& ball : balls) ++starts_[index_of(cell_of(ball.centre)) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const GridBall& ball : balls) sorted_[starts_[index_of(cell_of(ball.centre)) + 1]++] = ball;
}

}  // namespace mulli
