#pragma once

namespace mulli::app {

/// Returns false if there is certainly no display to open a window on.
bool may_have_display();

/// Returns the name of SDL's video driver that gives an OpenGL context without showing anything.
const char* offscreen_driver();

/// Returns the factor by which the desktop asks programs to enlarge their interface. SDL's video must be running.
float desktop_scale();

}  // namespace mulli::app
