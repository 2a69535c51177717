#pragma once

#include "scene/json/value_reader.hpp"

namespace mulli::scene {

/// Everything but the lists: the info, and an empty world with the scene's settings.
Scene read_header(const ValueReader& reader);

/// Once the things that they drive are in the world.
std::vector<ControlDef> read_controls(const ValueReader& reader, const World& world);

}  // namespace mulli::scene
