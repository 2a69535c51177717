#pragma once

#include "core/thread_pool.hpp"
#include "solver/sub_steps.hpp"

#include <span>

namespace mulli {

/// A run of consecutive edges of one island, which stay in the array of the thread that found them.
struct IslandRun {
  std::span<Edge> edges;
  std::uint32_t island = 0;
};

/// Whole islands that are stepped together.
struct Batch {
  Schedule schedule;
  std::uint32_t size = 0;  ///< bodies, constraints and points of cloth and hair
  bool may_have_mechanisms = false;
  std::span<const std::uint32_t> bodies;
  std::span<const IslandRun> runs;
  std::span<const std::uint32_t> cloths;
  std::span<const std::uint32_t> hairs;

  template <class Visit>
  void each_edge(const Visit& visit) const {
    for (const IslandRun& run : runs) {
      for (Edge& edge : run.edges) visit(edge);
    }
  }
};

}  // namespace mulli
