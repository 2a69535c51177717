#pragma once

#include "draw/list/draw_list.hpp"

#include <span>

namespace mulli::app {

/// A liquid's surface mesh, and the indices of the drops that are too isolated to form a surface.
struct LiquidSurface {
  MeshData mesh;
  std::vector<std::uint32_t> spray;
};

/// Meshes a liquid. `spacing` is the distance between drops at rest, m.
LiquidSurface liquid_surface(std::span<const glm::vec3> drops, float spacing);

/// Adds grains or a liquid to the list. The frame shows the world as it was `lag` seconds ago.
void paint_matter(const MatterDef& matter, float lag, bool planar, float highlight, DrawList& list);

}  // namespace mulli::app
