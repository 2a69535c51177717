#pragma once

// Meshes that follow deforming things, and so are rebuilt in every frame.

#include "draw/list/camera.hpp"
#include "draw/list/meshes.hpp"

#include <cstddef>
#include <vector>

namespace mulli::app {

/// Builds a smooth surface around particles of a given radius, m. A flat ring of particles becomes a cushion.
MeshHandle skin_mesh(const std::vector<glm::vec3>& points, const std::vector<glm::uvec3>& triangles, float radius);

/// Builds a tapering, camera-facing ribbon for each strand of `resolution` points, relative to the eye. With a `stride`
/// above 1, only every `stride`th strand is drawn, and it is wider.
MeshHandle strand_mesh(const std::vector<glm::dvec3>& points, std::size_t resolution, std::size_t stride, float width,
                       const View& view);

}  // namespace mulli::app
