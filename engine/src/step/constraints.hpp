#pragma once

#include "core/thread_pool.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// Gathers the joints, links and axis locks of the awake bodies, and prepares their records for the solver.
class Constraints {
 public:
  void gather(WorldState& state, ThreadPool& pool);
  void list_edges(EdgeRuns& runs);

  /// Counts the turns of the hinges, advances the phases of the muscles, and breaks the overloaded joints and links. It
  /// is called after the solver.
  void finish_step(WorldState& state) const;

 private:
  struct alignas(64) Chunk {
    std::vector<Edge> edges;
    std::vector<std::uint32_t> locked_bodies;
    std::vector<std::uint32_t> hinges;  ///< and the other joints whose turns are counted
    std::vector<std::uint32_t> joints;  ///< the slots of the breakable joints
    std::vector<std::uint32_t> links;   ///< the slots of the links that are breakable or are muscles
  };

  static void gather_from(WorldState& state, std::uint32_t body, Chunk& chunk);

  std::vector<Chunk> chunks_;
  std::uint32_t used_ = 0;
};

}  // namespace mulli
