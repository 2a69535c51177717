#pragma once

#include "tools/tool.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace mulli::app {

/// What the mouse does in the scene: it works the chosen tool, and orbits, pans and zooms. Pixels are those of the
/// view. Whatever works a tool may throw Error.
class Pointer {
 public:
  enum class Button : std::uint8_t { Left, Middle, Right };

  struct Modifiers {
    bool shift = false;
    bool control = false;
    bool double_click = false;  ///< the second press of a double click
  };

  explicit Pointer(Workspace& workspace);

  /// In the order of the tool bar. The first is the one to come back to.
  [[nodiscard]] const std::vector<std::unique_ptr<Tool>>& tools() const { return tools_; }
  [[nodiscard]] Tool& tool() const { return *tool_; }
  void choose(Tool& tool);
  /// Throws Error when there is none.
  [[nodiscard]] Tool& named(std::string_view name) const;

  void press(Button button, const glm::vec2& pixel, Modifiers modifiers);
  void move(const glm::vec2& pixel);
  /// Returns whether it was a right click that asks for the context menu. That has selected what it was on.
  bool release(Button button);
  void wheel(float clicks);
  /// Ends a drag without making a click of it, and drops what the tool has half done. Returns whether there was any.
  bool cancel();

  /// Call once a frame, before its steps.
  void update();
  /// Call before each step.
  void before_step(int steps_left);

  [[nodiscard]] bool dragging() const { return mode_ != Mode::Idle; }
  /// `over_scene` is false while the pointer is on a panel.
  [[nodiscard]] Annotations annotations(bool over_scene) const;

 private:
  enum class Mode : std::uint8_t { Idle, Orbit, Pan, Tool };

  Workspace& workspace_;
  std::vector<std::unique_ptr<Tool>> tools_;
  Tool* tool_;
  Mode mode_ = Mode::Idle;
  Button button_ = Button::Left;
  bool moved_ = false;  ///< too far for a click
  glm::vec2 pressed_at_{0};
  Cursor cursor_;
};

}  // namespace mulli::app
