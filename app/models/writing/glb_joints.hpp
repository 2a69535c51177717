#pragma once

#include "models/writing/glb_writer.hpp"

#include <map>

namespace mulli::app {

/// Writes the joints, and the links that run straight between two bodies. Returns warnings about the rest.
std::vector<std::string> write_glb_joints(GlbWriter& writer, const World& world,
                                          const std::map<BodyId, std::size_t>& nodes);

}  // namespace mulli::app
