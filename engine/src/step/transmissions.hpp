#pragma once

#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// Gathers the gears and routed cables of the awake bodies, and prepares their records for the solver.
class Transmissions {
 public:
  void gather(WorldState& state);
  void list_edges(EdgeRuns& runs);

  /// Carries the error of each gear and the state of each cable over to the next step, and breaks the overloaded
  /// cables. It is called after the solver, and before any joint breaks.
  void finish_step(WorldState& state) const;

 private:
  bool start(const WorldState& state, Transmission& transmission);

  std::vector<Edge> edges_;
  std::vector<std::uint32_t> gears_;   ///< the slots of those that are solved in this step
  std::vector<std::uint32_t> routes_;  ///< likewise
};

}  // namespace mulli
