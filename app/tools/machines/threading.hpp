#pragma once

// Threads a cable through the wheels and eyelets that were clicked.

#include "tools/support/pick_point.hpp"

#include <vector>

namespace mulli::app {

/// Returns whether a cable that is led to this point goes round a wheel.
bool is_on_pulley(const World& world, const PickPoint& picked);

/// Returns the guides for the points between two ends, m. Where the path doubles back, as in a tackle, it goes round a
/// wheel the way that it goes round the nearest wheel at which it turns clearly.
std::vector<CableGuide> guides_through(const World& world, const glm::dvec3& from, const std::vector<PickPoint>& points,
                                       const glm::dvec3& to);

/// Gives a cable a winch that can lift all that it holds, and binds the up and down arrows to it. If the scene uses
/// those already, it binds Page Up and Page Down.
void add_winch(Document& document, LinkId cable);

}  // namespace mulli::app
