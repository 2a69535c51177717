#pragma once

#include "ui/studio.hpp"
#include "ui/widgets.hpp"

#include <SDL_events.h>

namespace mulli::app {

/// Sends each event to a command, to the pointer or to the scene's controls, unless it is meant for a panel.
class Input {
 public:
  explicit Input(Studio& studio) : studio_(studio) {}

  void handle(const SDL_Event& event, unsigned modifiers, const Rect& scene);
  /// Call once a frame, after the events. Tells the document which arrow keys are held.
  void update();

 private:
  void handle_key(const SDL_KeyboardEvent& event);
  void handle_button(const SDL_MouseButtonEvent& event, unsigned modifiers, const Rect& scene);
  void handle_drop(char* path);

  Studio& studio_;
  glm::vec2 mouse_{0};
  HeldKeys arrows_;
};

}  // namespace mulli::app
