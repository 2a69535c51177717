#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <memory>
#include <string>

struct SDL_Window;

namespace mulli::app {

/// A window with a current OpenGL 3.3 core context. Only one may exist at a time.
class Window {
 public:
  enum class Kind : std::uint8_t {
    Visible,
    Offscreen,  ///< provides only a context, and needs no display
  };

  /// Opens the window. Throws an Error that says what is missing, also if a visible window would have no display.
  /// `size` is in UI units, and is reduced to fit the screen. `scale` is as for set_scale().
  /// A visible window turns SIGTERM, SIGINT and SIGHUP into SDL_QUIT. Its close button sends SDL_WINDOWEVENT_CLOSE.
  explicit Window(Kind kind, const glm::ivec2& size = {16, 16}, float scale = 0);

  [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
  [[nodiscard]] void* context() const { return context_.get(); }
  /// These return the window's size in UI units and in pixels, which differ on a high-DPI display.
  [[nodiscard]] glm::ivec2 size() const;
  [[nodiscard]] glm::ivec2 pixels() const;
  /// Returns the number of pixels in a UI unit.
  [[nodiscard]] float density() const { return static_cast<float>(pixels().x) / static_cast<float>(size().x); }
  /// Returns the divisor that converts coordinates in SDL events to UI units.
  [[nodiscard]] float scale() const { return scale_; }
  [[nodiscard]] bool minimized() const;
  [[nodiscard]] bool maximized() const;
  /// Returns the display's refresh period, s.
  [[nodiscard]] double refresh_period() const;

  /// Sets how much the interface is enlarged. 0 follows the desktop.
  void set_scale(float scale);
  void maximize();
  void set_title(const std::string& title);
  void present();

 private:
  struct Video {
    explicit Video(Kind kind);
    Video(const Video&) = delete;
    ~Video();
  };

  Video video_;
  float scale_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<void, void (*)(void*)> context_;
};

std::string clipboard_text();
void set_clipboard_text(const std::string& text);

}  // namespace mulli::app
