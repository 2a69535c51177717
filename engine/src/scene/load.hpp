#pragma once

#include <mulli/internal/saved_run.hpp>
#include "scene/limits.hpp"

namespace mulli::scene {

/// As load_scene and load_run, with other limits.
internal::SavedRun load_run_within(const SceneSource& source, const Limits& limits);
Scene load_within(const SceneSource& source, const Limits& limits);

}  // namespace mulli::scene
