#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// Finds the bodies, particles and other links that each colliding link may hit in a step.
class LinkPairs {
 public:
  /// Also wakes the islands that are touched, after which it has to run again.
  void find(WorldState& state, const BroadPhase& broad_phase);

  /// Makes the contacts that were found the state's own, and lists them for the solver.
  void commit(WorldState& state);

  /// Each joins a solid to the first dynamic end of its link.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }

 private:
  void find_for(WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot);
  void find_crossings(WorldState& state);

  std::vector<LinkContact> found_;
  std::vector<std::uint32_t> colliders_;
  std::vector<std::pair<Aabb, std::uint32_t>> boxes_;        ///< of each colliding link through the step
  std::vector<std::pair<double, std::uint32_t>> particles_;  ///< that collide, by x
  float widest_particle_ = 0;                                ///< with its travel, m
  std::vector<Edge> edges_;
};

}  // namespace mulli
