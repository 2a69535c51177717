#pragma once

#include "scene/json/value_reader.hpp"

namespace mulli::scene {

/// Everything but the lists: the info, and an empty world with the scene's settings.
Scene read_header(const ValueReader& reader);

/// Reads the controls and the other info that refers to things, once those are in the world.
void read_referring_info(const ValueReader& reader, const World& world, SceneInfo& info);

}  // namespace mulli::scene
