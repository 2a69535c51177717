#pragma once

#include "tools/tool.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace mulli::app {

/// Routes mouse input in the viewport to the current tool, or to the camera's orbit, pan and zoom. Positions are in
/// viewport pixels. Any method that calls a tool may throw Error.
class Pointer {
 public:
  enum class Button : std::uint8_t { Left, Middle, Right };

  struct Modifiers {
    bool shift = false;
    bool control = false;
    bool double_click = false;  ///< the second press of a double click
  };

  explicit Pointer(Workspace& workspace);

  /// Returns the tools in the order of the tool bar. The first is the default, to which Esc returns.
  [[nodiscard]] const std::vector<std::unique_ptr<Tool>>& tools() const { return tools_; }
  [[nodiscard]] Tool& tool() const { return *tool_; }
  void choose(Tool& tool);
  /// Finds a tool by its name. Throws Error if there is none.
  [[nodiscard]] Tool& named(std::string_view name) const;

  void press(Button button, const glm::vec2& pixel, Modifiers modifiers);
  void move(const glm::vec2& pixel);
  /// Returns whether this was a right click that should open the context menu. If so, the thing under it is now
  /// selected.
  bool release(Button button);
  void wheel(float clicks);
  /// Ends a drag without a click, and cancels the tool's operation. Returns whether there was anything to cancel.
  bool cancel();

  /// Passes the drag to the tool. Call it once a frame, before the frame's steps.
  void update();
  /// Lets the tool act before a step. `steps_left` counts the frame's remaining steps, including this one.
  void before_step(int steps_left);

  [[nodiscard]] bool dragging() const { return mode_ != Mode::Idle; }
  /// Returns whether the tool has captured a drag.
  [[nodiscard]] bool tool_is_dragging() const { return mode_ == Mode::Tool; }
  /// Returns what the tool draws. `over_scene` is false while the pointer is over a panel.
  [[nodiscard]] Annotations annotations(bool over_scene) const;

 private:
  enum class Mode : std::uint8_t { Idle, Orbit, Pan, Tool };

  Workspace& workspace_;
  std::vector<std::unique_ptr<Tool>> tools_;
  Tool* tool_;
  Mode mode_ = Mode::Idle;
  Button button_ = Button::Left;
  bool moved_ = false;  ///< set once the pointer has moved too far for a click
  glm::vec2 pressed_at_{0};
  Cursor cursor_;
};

}  // namespace mulli::app
