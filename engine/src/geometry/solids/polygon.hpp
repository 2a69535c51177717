#pragma once

#include <mulli/math.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace mulli {

/// Appends the n − 2 triangles that cover a polygon of n corners, which may be concave, and which need not be quite
/// flat. They keep its winding.
void triangulate_polygon(std::span<const std::uint32_t> corners, std::span<const glm::vec3> vertices,
                         std::vector<glm::uvec3>& triangles);

}  // namespace mulli
