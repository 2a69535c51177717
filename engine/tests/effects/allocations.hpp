#pragma once

#include <mulli/world.hpp>

namespace mulli::test {

/// The number of allocations in the fourth second of a world's simulation.
std::size_t steady_allocations(World& world);

}  // namespace mulli::test
