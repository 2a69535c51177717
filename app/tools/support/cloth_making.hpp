#pragma once

// Makes cloths of other shapes than rectangles.

#include "document/document.hpp"

#include <glm/mat3x3.hpp>

namespace mulli::app {

/// Returns a sheet that is cut to an outline (m), in the plane of the first two of `axes` through the world's origin.
ClothDef cloth_within(const std::vector<glm::vec2>& outline, const glm::mat3& axes);

/// Replaces a body by a cloth that has the shape of its surface. If that is closed, the cloth is filled with air.
ClothId turn_into_cloth(Document& document, BodyId body);

}  // namespace mulli::app
