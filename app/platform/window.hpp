#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <memory>
#include <string>

struct SDL_Window;

namespace mulli::app {

/// A window with a current OpenGL 3.3 core context. There is one at a time.
class Window {
 public:
  enum class Kind : std::uint8_t {
    Visible,
    Offscreen,  ///< only for its context; needs no display
  };

  /// Throws Error, which says what is missing. A visible window is never opened where nobody can see it.
  explicit Window(Kind kind);

  [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
  [[nodiscard]] void* context() const { return context_.get(); }
  /// The size in the pointer's units, and in pixels; they differ on a dense display.
  [[nodiscard]] glm::ivec2 size() const;
  [[nodiscard]] glm::ivec2 pixels() const;
  /// Pixels to a unit.
  [[nodiscard]] float density() const { return static_cast<float>(pixels().x) / static_cast<float>(size().x); }
  /// What the places in SDL's events have to be divided by.
  [[nodiscard]] int scale() const { return scale_; }
  [[nodiscard]] bool minimized() const;
  /// Of the display, s.
  [[nodiscard]] double refresh_period() const;

  void set_title(const std::string& title);
  void present();

 private:
  struct Video {
    explicit Video(Kind kind);
    Video(const Video&) = delete;
    ~Video();
  };

  Video video_;
  int scale_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<void, void (*)(void*)> context_;
};

std::string clipboard_text();
void set_clipboard_text(const std::string& text);

}  // namespace mulli::app
