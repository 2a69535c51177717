#pragma once

#include "core/thread_pool.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// The joints and links of what is awake, mounted for a step.
class Constraints {
 public:
  void gather(WorldState& state, ThreadPool& pool);
  void list_edges(EdgeRuns& runs) const;

  /// After the step: runs the muscles' clocks on, and breaks the joints and links that bore too much.
  void finish_step(WorldState& state) const;

 private:
  struct alignas(64) Chunk {
    std::vector<Edge> edges;
    std::vector<std::uint32_t> joints;  ///< that can break
    std::vector<std::uint32_t> links;   ///< that can break, or are muscles
  };

  static void gather_from(WorldState& state, std::uint32_t body, Chunk& chunk);

  std::vector<Chunk> chunks_;
  std::uint32_t used_ = 0;
};

}  // namespace mulli
