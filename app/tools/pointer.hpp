#pragma once

#include "tools/workspace.hpp"

#include <cstdint>
#include <optional>

namespace mulli::app {

/// What the mouse does in the scene: grab, move, select, orbit, pan and zoom. Pixels are those of the view.
class Pointer {
 public:
  enum class Button : std::uint8_t { Left, Middle, Right };

  struct Modifiers {
    bool shift = false;
    bool control = false;
  };

  explicit Pointer(Workspace& workspace) : workspace_(workspace) {}

  void press(Button button, const glm::vec2& pixel, Modifiers modifiers);
  void move(const glm::vec2& pixel);
  void release(Button button);
  void wheel(float clicks);
  /// Ends a drag without making a click of it.
  void cancel();

  /// Call once a frame, before its steps. Throws Error when the world refuses a move.
  void update();
  /// Call before each step. The hand covers its way evenly over the frame's steps, so a throw keeps its speed.
  void before_step(int steps_left);

  [[nodiscard]] bool dragging() const { return mode_ != Mode::Idle; }
  /// Where the hand is, while it holds something.
  [[nodiscard]] std::optional<glm::dvec3> goal() const;

 private:
  enum class Mode : std::uint8_t { Idle, Orbit, Pan, Grab, Move };

  [[nodiscard]] Place shifted(const glm::dvec3& by) const;
  [[nodiscard]] Mode take_hold(const CastHit& hit);

  Workspace& workspace_;
  Mode mode_ = Mode::Idle;
  Button button_ = Button::Left;
  bool extend_ = false;
  bool moved_ = false;  ///< too far for a click
  glm::vec2 pressed_at_{0};
  glm::vec2 pixel_{0};
  std::optional<Thing> thing_;
  float depth_ = 0;     ///< of the hand, m
  glm::dvec3 goal_{0};  ///< as the world last heard it, m
};

}  // namespace mulli::app
