#pragma once

#include "geometry/solids/piece.hpp"

namespace mulli {

/// Cuts a piece by the plane that leaves it most nearly convex. Returns the halves that are thick enough to keep, with
/// their hulls and errors, or nothing if no plane divides it.
std::vector<Piece> cut_in_two(const Piece& piece, const SolidSurface& surface, const HullFit& fit);

}  // namespace mulli
