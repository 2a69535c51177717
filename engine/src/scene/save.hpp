#pragma once

#include <mulli/scene.hpp>
#include "scene/limits.hpp"

namespace mulli::scene {

/// As save_scene, with other limits.
void save_within(const Scene& scene, const std::filesystem::path& path, const Limits& limits);

}  // namespace mulli::scene
