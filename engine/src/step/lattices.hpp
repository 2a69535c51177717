#pragma once

#include "state/state.hpp"

namespace mulli {

/// Marks the joints and links that are left to the iterative solver, if the world's topology has changed.
///
/// Factorising a tree or a narrow structure, such as a truss or a bridge, costs the same for each body however long it
/// is. A lattice that is wide in two or three directions fills in, and would cost ever more for each.
void mark_lattices(WorldState& state);

}  // namespace mulli
