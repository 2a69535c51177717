#pragma once

#include "collision/broad_phase/cell_grid.hpp"

namespace mulli {

/// Balls of any sizes, in one CellGrid for each range of sizes, so that a probe of any size can find them all.
class LayeredGrid {
 public:
  void build(std::span<const GridBall> balls);

  /// Calls `visit(probe, item)` with the index of each probe and the item of each ball that overlaps it. The pairs of
  /// one range of sizes come in order of probe.
  template <class Visit>
  void each_overlap(std::span<const GridBall> probes, const Visit& visit) const {
    for (const Layer& layer : layers_) {
      if (layer.balls.empty()) continue;
      const GridBall* sorted = layer.grid.sorted().data();
      layer.grid.each_overlap({.balls = probes, .largest = layer.largest},
                              [&](std::uint32_t probe, std::uint32_t ball) { visit(probe, sorted[ball].item); });
    }
  }

 private:
  struct Layer {
    std::vector<GridBall> balls;
    float largest = 0;  ///< radius, m
    CellGrid grid{0.5F};
  };

  std::vector<Layer> layers_;
};

}  // namespace mulli
