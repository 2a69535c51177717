#pragma once

#include "dynamics/contacts/time_of_impact.hpp"

namespace mulli {

/// The coherent way to a manifold: measures the contact's earlier points again, drops those that have parted or slid
/// away, and adds the one point that the encounter found. Updates the contact's anchors to match.
Manifold accumulate_points(Contact& contact, const TimeOfImpact& encounter);

}  // namespace mulli
