#pragma once

#include "assets/presets.hpp"

#include <mulli/internal/saved_run.hpp>

namespace mulli::app {

/// Opens the window on a scene, which was loaded from `named`, and returns when the user quits. Throws
/// Error if there is no display or no OpenGL.
void run_sandbox(internal::SavedRun run, const NamedScene& named);

}  // namespace mulli::app
