#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// Finds the bodies, particles and other links that each colliding link may hit in a step.
class LinkPairs {
 public:
  /// Finds the contacts, and wakes the islands that they touch. If any woke, it has to be called again.
  void find(WorldState& state, const BroadPhase& broad_phase);

  /// Stores the contacts that were found in the state, and lists their edges for the solver.
  void commit(WorldState& state);

  /// Each edge joins the body that is touched to the first dynamic end of the link.
  [[nodiscard]] std::span<Edge> edges() { return edges_; }

 private:
  void find_for(WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot);
  void find_crossings(WorldState& state);

  std::vector<LinkContact> found_;
  std::vector<std::uint32_t> colliders_;
  std::vector<std::pair<Aabb, std::uint32_t>> boxes_;        ///< of each colliding link through the step
  std::vector<std::pair<double, std::uint32_t>> particles_;  ///< the x (m) and slot of each colliding particle, sorted
  float widest_particle_ = 0;                                ///< the largest radius plus travel along x, m
  std::vector<Edge> edges_;
};

}  // namespace mulli
