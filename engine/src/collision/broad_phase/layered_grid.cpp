#include "collision/broad_phase/layered_grid.hpp"

namespace mulli {

void LayeredGrid::build(std::span<const GridBall> balls) {
  constexpr float kRatio = 2;  // between the largest radius of one layer and of the next
  constexpr float kSmallest = 1e-4F;
  constexpr std::size_t kMostLayers = 32;
  float smallest = kUnlimited;
  for (const GridBall& ball : balls) smallest = std::min(smallest, std::max(ball.radius, kSmallest));
  for (Layer& layer : layers_) {
    layer.balls.clear();
    layer.largest = kSmallest;
  }
  for (const GridBall& ball : balls) {
    std::size_t index = 0;
    float limit = kRatio * smallest;
    for (; ball.radius > limit && index < kMostLayers; ++index) limit *= kRatio;
    if (index >= layers_.size()) layers_.resize(index + 1, {.largest = kSmallest});
    layers_[index].balls.push_back(ball);
    layers_[index].largest = std::max(layers_[index].largest, ball.radius);
  }
  for (Layer& layer : layers_) layer.grid.build(layer.balls);
}

}  // namespace mulli
