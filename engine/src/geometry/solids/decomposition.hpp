#pragma once

#include "geometry/solids/surface.hpp"

#include <functional>
#include <vector>

namespace mulli {

inline constexpr std::size_t kMostPieces = 128;

struct Decomposition {
  std::vector<CompoundPart> parts;  ///< hulls and capsules
  float error = 0;                  ///< about how far they reach beyond the surface at the worst place, m
};

/// Cuts a solid into convex pieces, until they are true to a small share of its mean thickness or there are
/// kMostPieces. `progress`, if it is not empty, gets the share of the work that is done, and may throw to stop it.
Decomposition decompose(const SolidSurface& surface, const std::function<void(float)>& progress);

}  // namespace mulli
