#pragma once

#include <mulli/scene.hpp>
#include "scene/limits.hpp"

namespace mulli::scene {

/// As load_scene, with other limits.
Scene load_within(const SceneSource& source, const Limits& limits);

}  // namespace mulli::scene
