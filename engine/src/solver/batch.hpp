#pragma once

#include "core/thread_pool.hpp"
#include "solver/sub_steps.hpp"

#include <span>

namespace mulli {

/// Consecutive edges of one island, left where they were found.
struct IslandRun {
  std::span<const Edge> edges;
  std::uint32_t island = 0;
  bool few = false;  ///< the island is small enough for a dull blow to be worth resolving as an impact
};

/// Whole islands that are stepped together.
struct Batch {
  Schedule schedule;
  std::uint32_t size = 0;  ///< bodies, constraints and points of cloth and hair
  std::span<const std::uint32_t> bodies;
  std::span<const IslandRun> runs;
  std::span<const std::uint32_t> cloths;
  std::span<const std::uint32_t> hairs;

  template <class Visit>
  void each_edge(const Visit& visit) const {
    for (const IslandRun& run : runs) {
      for (const Edge& edge : run.edges) visit(edge);
    }
  }
};

}  // namespace mulli
