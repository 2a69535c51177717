#pragma once

#include "ui/shell/editor_state.hpp"
#include "ui/widgets/widgets.hpp"

#include <SDL_events.h>

namespace mulli::app {

/// Sends each event to a command, to the pointer or to the scene's controls, unless it is meant for a panel.
class Input {
 public:
  explicit Input(EditorState& editor) : editor_(editor) {}

  void handle(const SDL_Event& event, unsigned modifiers, const Rect& scene);
  /// Call once a frame, after the events. Tells the document which of its keys are held.
  void update();
  /// Whether the pointer is over the scene, with no menu or dialog in the way.
  [[nodiscard]] bool points_at(const Rect& scene) const;

 private:
  void handle_key(const SDL_KeyboardEvent& event);
  /// Returns whether a control, or the wait for a key to bind, has taken it.
  bool press_control(ControlKey key);
  void escape();
  void handle_button(const SDL_MouseButtonEvent& event, unsigned modifiers, const Rect& scene);
  void handle_window(const SDL_WindowEvent& event);

  EditorState& editor_;
  glm::vec2 mouse_{-1};
  HeldKeys held_;
  HeldKeys tapped_;  ///< since the last step, so that the briefest press counts for one
  std::uint64_t tapped_at_ = 0;
};

}  // namespace mulli::app
