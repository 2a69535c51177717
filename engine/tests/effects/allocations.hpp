#pragma once

#include <mulli/world.hpp>

namespace mulli::test {

/// The number of allocations in 64 steps, after three seconds of a world's simulation.
std::size_t steady_allocations(World& world, int threads = 1);

}  // namespace mulli::test
