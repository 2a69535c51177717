#include "platform/desktop.hpp"

#include <SDL.h>

namespace mulli::app {

bool may_have_display() { return true; }

/// Windows gives a context only to a window, so a hidden one serves.
const char* offscreen_driver() { return "windows"; }

float desktop_scale() {
  constexpr float kUsualDpi = 96;
  float dpi = kUsualDpi;
  SDL_GetDisplayDPI(0, nullptr, &dpi, nullptr);
  return dpi / kUsualDpi;
}

}  // namespace mulli::app
