#pragma once

#include "platform/keyboard.hpp"
#include "platform/window.hpp"
#include "ui/widgets/gui_state.hpp"
#include "ui/widgets/imgui_version.hpp"

#include <SDL_events.h>
#include <glm/vec2.hpp>

#include <array>
#include <deque>
#include <vector>

namespace mulli::app {

/// Sets up Dear ImGui on a window.
class Gui {
 public:
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  ~Gui();

  /// Returns this frame's events, after passing them to ImGui. ImGui 1.86 samples input only at the start of a frame,
  /// so each click and each editing key gets its own frame. No input is then lost or reordered, however slow the frames
  /// are.
  std::vector<SDL_Event> take_events();
  /// Returns whether input is still waiting to act, so that another frame is needed.
  [[nodiscard]] bool has_events() const { return !waiting_.empty() || state_.has_click(); }
  /// Returns the modifier keys as of the last event taken.
  [[nodiscard]] unsigned modifiers() const { return modifiers_; }

  void begin_frame();
  void end_frame();

 private:
  void note(const SDL_Event& event);
  void draw_composed_text() const;

  const Window& window_;
  GuiState state_;
  TextInput text_input_;
  std::deque<SDL_Event> waiting_;
  int frames_to_wait_ = 0;
  int frames_before_keys_ = 0;  ///< a click may open a dialog, which cannot take text at once
  glm::vec2 mouse_;
  std::array<bool, 3> buttons_{};
  unsigned modifiers_ = 0;
};

/// Starts a frame of the OpenGL back end, and uploads the fonts if they have changed.
void load_fonts(float density);

/// Returns whether a text field has the keyboard focus.
bool is_typing();

/// Closes any open menu or combo box.
void close_popups();

}  // namespace mulli::app
