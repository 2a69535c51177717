#pragma once

// Slices bodies, and takes one out of another. What is left keeps its density, its motion and its look.

#include "document/document.hpp"

#include <set>

namespace mulli::app {

/// Cuts a body in two by a plane through a point, m. The larger part keeps the name and the connections. Returns
/// whether the plane divided it.
bool slice(Document& document, BodyId body, const glm::dvec3& point, const glm::vec3& normal);

/// Takes the smaller selected bodies out of the largest, removes them, and returns what is left. Throws Error if
/// nothing is.
BodyId subtract(Document& document, const std::set<Thing>& things);

}  // namespace mulli::app
