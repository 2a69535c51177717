#pragma once

// Lays a rope between two picked points, over or round the bodies that are in its way.

#include "tools/support/link_building.hpp"

namespace mulli::app {

/// Returns the point above a picked body through which a rope from `a` to `b` passes, m.
glm::dvec3 crest_of(const World& world, const PickPoint& picked, const glm::dvec3& a, const glm::dvec3& b);

/// Adds a rope that is drawn taut by way of `via`, with one more rod from each of its ends to the picked point. `load`
/// is the mass that it has to bear, kg.
AggregateId add_rope(Document& document, const PickPoint& first, const std::vector<glm::dvec3>& via,
                     const PickPoint& second, float load);

}  // namespace mulli::app
