#pragma once

#include "platform/window.hpp"
#include "ui/widgets/font_atlas.hpp"

#include <SDL_events.h>
#include <glm/vec2.hpp>

#include <array>
#include <deque>
#include <functional>
#include <vector>

namespace mulli::app {

/// Dear ImGui on a window. All that depends on ImGui's version is here.
class Gui {
 public:
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  ~Gui();

  /// This frame's events, which ImGui has been told of. ImGui 1.86 sees only the state at the start of a frame, so each
  /// click and each editing key gets a frame to itself. However slow frames are, no input is lost or reordered.
  std::vector<SDL_Event> take_events();
  [[nodiscard]] bool has_events() const { return !waiting_.empty(); }
  /// The modifier keys as of the events taken.
  [[nodiscard]] unsigned modifiers() const { return modifiers_; }

  void begin_frame();
  void end_frame();
  /// In place of a frame of the window: draws on the bound picture, which has `density` pixels to a unit of `size`.
  void draw_on_picture(const glm::vec2& size, float density, const std::function<void()>& draw);

 private:
  void load_fonts(float density);
  void note(const SDL_Event& event);

  const Window& window_;
  FontAtlas font_atlas_;
  std::deque<SDL_Event> waiting_;
  int frames_to_wait_ = 0;
  glm::vec2 mouse_;
  std::array<bool, 3> buttons_{};
  unsigned modifiers_ = 0;
};

/// Whether a text field has the keyboard.
bool is_typing();

/// Whether Enter went down in this frame.
bool enter_pressed();

/// Closes any open menu or list of choices.
void close_popups();

}  // namespace mulli::app
