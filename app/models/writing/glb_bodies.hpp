#pragma once

#include "models/writing/glb_writer.hpp"

#include <map>

namespace mulli::app {

/// Writes every body, with its looks, its colliders and its motion, and returns the node of each.
std::map<BodyId, std::size_t> write_glb_bodies(GlbWriter& writer, const World& world);

}  // namespace mulli::app
