#pragma once

#include "core/thread_pool.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// Gives each contact among the edges the surface velocities of its bodies, and sends those that have any to the kernel
/// for conveyors. A world that has never had a conveyor pays nothing for this.
void mark_conveyors(const WorldState& state, const EdgeRuns& edges, ThreadPool& pool);

}  // namespace mulli
