#pragma once

#include "core/thread_pool.hpp"
#include "solver/sub_steps.hpp"

#include <span>

namespace mulli {

/// Whole islands that are stepped together.
struct Batch {
  Schedule schedule;
  std::uint32_t size = 0;  ///< bodies, constraints and points of cloth and hair
  std::span<const std::uint32_t> bodies;
  std::span<const Edge> edges;
  std::span<const std::uint32_t> cloths;
  std::span<const std::uint32_t> hairs;
};

}  // namespace mulli
