#pragma once

#include "dynamics/contacts/time_of_impact.hpp"

namespace mulli {

/// Builds a persistent manifold for ContactMode::Coherent. It updates the contact's earlier points, drops those that
/// have separated or slid apart, and adds the one new point. The contact's anchors are updated to match.
Manifold accumulate_points(Contact& contact, const TimeOfImpact& impact);

}  // namespace mulli
