#pragma once

// Meshes that follow moving points, and so are made for every frame.

#include "draw/list/camera.hpp"
#include "draw/list/meshes.hpp"

#include <cstddef>
#include <vector>

namespace mulli::app {

/// A smooth surface around particles of a radius (m). A flat ring of them is drawn as a cushion.
MeshHandle skin_mesh(const std::vector<glm::vec3>& points, const std::vector<glm::uvec3>& triangles, float radius);

/// A tapering ribbon that faces the eye for each run of `resolution` points. Positions are from the eye.
/// With a `stride` above 1, only one strand in so many is drawn, and wider.
MeshHandle strand_mesh(const std::vector<glm::dvec3>& points, std::size_t resolution, std::size_t stride, float width,
                       const View& view);

}  // namespace mulli::app
