#include "platform/desktop_scale.hpp"

#include <SDL.h>
#include <X11/Xlib.h>

#include <memory>
#include <string_view>

namespace mulli::app {

/// Wayland scales the window itself. On X11 a desktop states its scale as Xft.dpi, or in GDK_SCALE.
float desktop_scale() {
  constexpr double kUsualDpi = 96;
  if (const char* given = SDL_getenv("MULLI_SCALE")) return static_cast<float>(SDL_atof(given));
  if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11") return 1;
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
  const char* dpi = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr;
  const char* gdk = SDL_getenv("GDK_SCALE");
  return static_cast<float>(
      SDL_max(dpi != nullptr ? SDL_atof(dpi) / kUsualDpi : 1, gdk != nullptr ? SDL_atof(gdk) : 1));
}

}  // namespace mulli::app
