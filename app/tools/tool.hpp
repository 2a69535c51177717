#pragma once

#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <string>
#include <vector>

namespace mulli::app {

/// The pointer, in the pixels of the view.
struct Cursor {
  glm::vec2 pixel{0};
  bool extend = false;        ///< Shift or Ctrl is held
  bool double_click = false;  ///< the second press of a double click
};

/// One use of the left button in the scene. Whatever a tool throws as Error is shown to the user.
class Tool {
 public:
  struct Info {
    const char* name;
    const char* icon;  ///< a character of Fork Awesome
    const char* tooltip;
    bool starts_group = false;
  };

  Tool(Workspace& space, Info description) : info(description), workspace(space) {}
  Tool(const Tool&) = delete;
  virtual ~Tool() = default;

  /// What to do next.
  [[nodiscard]] virtual std::string hint() const { return info.tooltip; }
  /// For the bar over the scene. The tool's key steps through the first when that is a choice.
  virtual std::vector<Field> options() { return {}; }
  /// The names of commands that get a button there.
  [[nodiscard]] virtual std::vector<const char*> commands() const { return {}; }

  /// Returns whether the tool takes the drag; if not, that turns the camera.
  virtual bool press(const Cursor& /*cursor*/) { return false; }
  /// Once a frame, from when the pointer has moved too far for a click.
  virtual void drag(const Cursor& /*cursor*/) {}
  /// Ends a drag that the tool took.
  virtual void release(const Cursor& /*cursor*/) {}
  /// Follows a press and a release at one place, taken or not.
  virtual void click(const Cursor& /*cursor*/) {}
  /// During a drag that the tool took. Returns whether it used it; if not, that zooms.
  virtual bool wheel(float /*clicks*/) { return false; }
  /// Drops what is half done. Returns whether there was anything.
  virtual bool cancel() { return false; }
  /// Before each of a frame's steps, during a drag that the tool took.
  virtual void before_step(int /*steps_left*/) {}

  /// Whether time stands still for what it is doing.
  [[nodiscard]] virtual bool pauses_time() const { return false; }
  /// `cursor` is null while the pointer is not over the scene.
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
