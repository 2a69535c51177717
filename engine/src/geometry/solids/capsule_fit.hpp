#pragma once

#include "geometry/solids/piece.hpp"

#include <optional>

namespace mulli {

/// Returns a capsule in place of a piece of a round bar, if that is within the tolerance of the piece's surface and
/// reaches no farther out of the solid. It collides far more quickly than a hull, and has no edges to catch on.
std::optional<CompoundPart> capsule_for(const Piece& piece, const SolidSurface& surface, const HullFit& fit);

/// Returns the capsule between two points, m.
CompoundPart capsule_between(const dvec3& from, const dvec3& to, double radius);

}  // namespace mulli
