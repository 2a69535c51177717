#pragma once

#include "ui/shell/editor_state.hpp"
#include "ui/widgets/widgets.hpp"

#include <SDL_events.h>

namespace mulli::app {

/// Dispatches each event that no panel consumes to a command, the pointer or the scene's controls.
class Input {
 public:
  explicit Input(EditorState& editor) : editor_(editor) {}

  void handle(const SDL_Event& event, unsigned modifiers, const Rect& scene);
  /// Sends the held keys to the document. Call it once a frame, after the events.
  void update();
  /// Moves the camera by the flying keys that are held, for a time in seconds.
  void fly(double seconds, bool fast);
  [[nodiscard]] bool is_flying() const { return flying_.any(); }
  /// Returns whether the pointer is over the viewport, with no menu or dialog in the way.
  [[nodiscard]] bool points_at(const Rect& scene) const;

 private:
  void handle_key(const SDL_KeyboardEvent& event);
  /// Returns whether a control or a key capture consumed the key.
  bool press_control(ControlKey key);
  void escape();
  void handle_button(const SDL_MouseButtonEvent& event, unsigned modifiers, const Rect& scene);
  void handle_window(const SDL_WindowEvent& event);

  EditorState& editor_;
  glm::vec2 mouse_{-1};
  KeySet held_;
  KeySet flying_;
  KeySet tapped_;  ///< keys pressed since the last step, so that the briefest press lasts one step
  std::uint64_t tapped_at_ = 0;
};

}  // namespace mulli::app
