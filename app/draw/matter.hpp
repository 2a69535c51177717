#pragma once

#include "draw/list/draw_list.hpp"

#include <span>

namespace mulli::app {

/// The surface around the drops of a liquid, and the drops that are too few together to make one.
struct LiquidSurface {
  MeshData mesh;
  std::vector<std::uint32_t> spray;
};

/// `spacing` is the distance between drops at rest, m.
LiquidSurface liquid_surface(std::span<const glm::vec3> drops, float spacing);

/// The picture is `lag` s behind the world.
void paint_matter(const MatterDef& matter, float lag, bool planar, float highlight, DrawList& list);

}  // namespace mulli::app
