#include "platform/window.hpp"

#include "platform/desktop.hpp"
#include "platform/signals.hpp"

#include <mulli/error.hpp>

#include <SDL.h>
#include <glad/gl.h>
#include <glm/common.hpp>

#include <algorithm>
#include <string_view>

namespace mulli::app {
namespace {

constexpr glm::vec2 kMinSize{900, 520};

/// Returns whether SDL chose a driver that shows nothing, as it does when there is no display.
bool driver_is_invisible() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver == "offscreen" || driver == "dummy" || driver == "evdev";
}

float chosen_scale(float scale) {
  const char* given = SDL_getenv("MULLI_SCALE");
  const float wanted = scale > 0 ? scale : given != nullptr ? static_cast<float>(SDL_atof(given)) : desktop_scale();
  return wanted > 0 ? std::clamp(wanted, 0.5F, 4.0F) : 1;
}

/// Reduces a window's size to what the screen has room for.
glm::ivec2 on_screen(const glm::vec2& size) {
  SDL_Rect screen{};
  if (SDL_GetDisplayUsableBounds(0, &screen) != 0) return size;
  return glm::min(glm::round(size), glm::vec2(screen.w, screen.h));
}

SDL_Window* create_window(Window::Kind kind, const glm::ivec2& size) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  // The scene is drawn into its own framebuffer, which has the depth buffer.
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(channel, 8);
  if (kind == Window::Kind::Offscreen)
    return SDL_CreateWindow("Mulli", 0, 0, size.x, size.y, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
  return SDL_CreateWindow("Mulli", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
                          SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
}

}  // namespace

Window::Video::Video(Kind kind) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, kind == Kind::Offscreen ? "1" : "0");
  SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  if (kind == Kind::Offscreen) {
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, offscreen_driver(), SDL_HINT_OVERRIDE);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) throw Error(std::string("cannot draw without a display: ") + SDL_GetError());
  } else if (!may_have_display() || SDL_Init(SDL_INIT_VIDEO) != 0 || driver_is_invisible()) {
    SDL_Quit();
    throw Error(
        "there is no display to open a window on. `mulli shot SCENE -o picture.png` draws a picture without one, "
        "and `mulli run SCENE --steps 600` simulates");
  }
}

Window::Video::~Video() { SDL_Quit(); }

Window::Window(Kind kind, const glm::ivec2& size, float scale)
    : video_(kind),
      scale_(chosen_scale(scale)),
      window_(
          create_window(kind, kind == Kind::Offscreen ? size : on_screen(scale_ * glm::max(glm::vec2(size), kMinSize))),
          SDL_DestroyWindow),
      context_(window_ ? SDL_GL_CreateContext(window_.get()) : nullptr, SDL_GL_DeleteContext) {
  if (!context_ || gladLoadGL(reinterpret_cast<GLADloadfunc>(SDL_GL_GetProcAddress)) < GLAD_MAKE_VERSION(3, 3)) {
    throw Error(std::string("OpenGL 3.3 is not available: ") + SDL_GetError());
  }
  if (kind == Kind::Offscreen) return;
  set_scale(scale_);
  quit_on_hangup();
  SDL_GL_SetSwapInterval(1);
}

glm::ivec2 Window::size() const {
  glm::ivec2 size(0);
  SDL_GetWindowSize(handle(), &size.x, &size.y);
  return glm::max(glm::ivec2(glm::round(glm::vec2(size) / scale_)), 1);
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size(0);
  SDL_GL_GetDrawableSize(handle(), &size.x, &size.y);
  return size;
}

bool Window::minimized() const { return (SDL_GetWindowFlags(handle()) & SDL_WINDOW_MINIMIZED) != 0; }

bool Window::maximized() const { return (SDL_GetWindowFlags(handle()) & SDL_WINDOW_MAXIMIZED) != 0; }

void Window::maximize() { SDL_MaximizeWindow(handle()); }

void Window::set_scale(float scale) {
  scale_ = chosen_scale(scale);
  const glm::ivec2 least = on_screen(scale_ * kMinSize);
  SDL_SetWindowMinimumSize(handle(), least.x, least.y);
}

double Window::refresh_period() const {
  SDL_DisplayMode mode{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(handle()), &mode);
  return 1.0 / std::max(mode.refresh_rate, 60);
}

void Window::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(handle())) SDL_SetWindowTitle(handle(), title.c_str());
}

void Window::present() { SDL_GL_SwapWindow(handle()); }

std::string clipboard_text() {
  const std::unique_ptr<char, void (*)(void*)> text(SDL_GetClipboardText(), SDL_free);
  return text ? text.get() : "";
}

void set_clipboard_text(const std::string& text) { SDL_SetClipboardText(text.c_str()); }

}  // namespace mulli::app
