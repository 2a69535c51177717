#pragma once

// Fits wheels to a body, and makes them steer and drive. Each function returns the joints that it made or changed.

#include "document/document.hpp"

#include <set>
#include <vector>

namespace mulli::app {

/// Adds a wheel at each hub, m. A body that can move is raised until they stand on the ground, and gets suspension.
std::set<Thing> fit_wheels(Document& document, BodyId body, const std::vector<glm::dvec3>& hubs, const glm::vec3& axis,
                           float radius);

/// Binds the left and right arrows to steer a wheel and the others on its axle. The first that steer are the front.
std::set<Thing> make_steer(Document& document, BodyId wheel);

/// Binds the up and down arrows to drive a wheel and the others on its axle, and Enter to brake them. In a planar world
/// the right and left arrows drive.
std::set<Thing> make_drive(Document& document, BodyId wheel);

}  // namespace mulli::app
