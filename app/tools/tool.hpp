#pragma once

#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <string>
#include <vector>

namespace mulli::app {

/// The state of the pointer, with its position in viewport pixels.
struct Cursor {
  glm::vec2 pixel{0};
  bool extend = false;        ///< Shift or Ctrl is held
  bool double_click = false;  ///< the second press of a double click
};

/// A mouse tool, which handles the left button in the viewport. Any Error that it throws is shown to the user.
class Tool {
 public:
  struct Info {
    const char* name;
    const char* icon;  ///< a glyph of the Fork Awesome font
    const char* tooltip;
    bool starts_group = false;
  };

  Tool(Workspace& space, Info description) : info(description), workspace(space) {}
  Tool(const Tool&) = delete;
  virtual ~Tool() = default;

  /// Returns the caption that tells the user what to do next.
  [[nodiscard]] virtual std::string hint() const { return info.tooltip; }
  /// Returns the fields for the options bar. If the first is a choice, the tool's key cycles through it.
  virtual std::vector<Field> options() { return {}; }
  /// Returns the names of commands that get a button in the options bar.
  [[nodiscard]] virtual std::vector<const char*> commands() const { return {}; }

  /// Handles a press. Returns whether the tool captures the drag; otherwise the drag orbits the camera.
  virtual bool press(const Cursor& /*cursor*/) { return false; }
  /// Is called once a frame during a captured drag, once the pointer has moved too far for a click.
  virtual void drag(const Cursor& /*cursor*/) {}
  /// Ends a captured drag.
  virtual void release(const Cursor& /*cursor*/) {}
  /// Is called after a press and a release at the same position, whether or not the press was captured.
  virtual void click(const Cursor& /*cursor*/) {}
  /// Handles the wheel during a captured drag. Returns whether the tool used it; otherwise the camera zooms.
  virtual bool wheel(float /*clicks*/) { return false; }
  /// Cancels the operation in progress. Returns whether there was one.
  virtual bool cancel() { return false; }
  /// Is called before each step during a captured drag.
  virtual void before_step(int /*steps_left*/) {}

  /// Returns whether the simulation must pause for the operation in progress.
  [[nodiscard]] virtual bool pauses_time() const { return false; }
  /// Adds the tool's annotations. `cursor` is null while the pointer is not over the viewport.
  virtual void draw(const Cursor* /*cursor*/, Annotations& /*annotations*/) {}

  const Info info;

 protected:
  [[nodiscard]] Document& document() const { return workspace.document; }
  [[nodiscard]] const World& world() const { return workspace.document.world(); }
  [[nodiscard]] View view() const { return workspace.view(); }

  template <class Enum>
  static Field choice(std::string_view key, Enum& value, std::span<const std::string_view> words) {
    return {key, Choice{reinterpret_cast<std::uint8_t*>(&value), words}};
  }

  Workspace& workspace;
};

}  // namespace mulli::app
