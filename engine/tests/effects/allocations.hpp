#pragma once

#include <mulli/world.hpp>

namespace mulli::test {

/// How often the fourth second of a world allocates memory.
std::size_t steady_allocations(World& world);

}  // namespace mulli::test
