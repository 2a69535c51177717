#pragma once

namespace mulli::app {

/// Returns the factor by which the desktop asks programs to enlarge their interface. SDL's video must be running.
float desktop_scale();

}  // namespace mulli::app
