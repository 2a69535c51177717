#include "platform/desktop.hpp"

#include <SDL.h>
#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>

namespace mulli::app {

bool may_have_display() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"},
                             [](const char* name) { return SDL_getenv(name) != nullptr; });
}

const char* offscreen_driver() { return "offscreen"; }

/// Wayland scales the window itself. On X11 a desktop states its scale as Xft.dpi, or in GDK_SCALE.
float desktop_scale() {
  constexpr double kUsualDpi = 96;
  if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11") return 1;
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
  const char* dpi = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr;
  const char* gdk = SDL_getenv("GDK_SCALE");
  return static_cast<float>(
      SDL_max(dpi != nullptr ? SDL_atof(dpi) / kUsualDpi : 1, gdk != nullptr ? SDL_atof(gdk) : 1));
}

}  // namespace mulli::app
