#pragma once

// A fixture that works the tools with a pointer, with no window.

#include "assets/presets.hpp"
#include "tests/support/editing.hpp"
#include "tools/add_tool.hpp"
#include "tools/pointer.hpp"

#include <algorithm>

namespace mulli::app {

class PointerTools : public Editing {
 protected:
  PointerTools() { workspace.view_size = {800, 600}; }

  /// Opens a scene, paused. `rest` goes on from the floor in its list of bodies, and has to close that list.
  void open_on_floor(const std::string& rest, const glm::dvec3& eye) {
    document = Document(load_scene({"", R"({"mulli": 1, "bodies": [
      {"type": "static", "shape": {"type": "box", "size": [200, 1, 200]}, "position": [0, -0.5, 0]})" +
                                            rest + "}"}));
    workspace.camera = {eye, {0, 2, 0}};
    workspace.playback.paused = true;
  }

  [[nodiscard]] glm::vec2 pixel_of(const glm::dvec3& point) const { return workspace.view().project(point).value(); }

  /// Presses at `from`, moves to `to` within one frame of `steps` steps, and releases.
  void drag(const glm::vec2& from, const glm::vec2& to, int steps) {
    pointer.press(Pointer::Button::Left, from, {});
    pointer.move(to);
    pointer.update();
    for (int left = steps; left > 0; --left) {
      pointer.before_step(left);
      document.step();
    }
    pointer.release(Pointer::Button::Left);
  }

  void click(const glm::dvec3& point) { drag(pixel_of(point), pixel_of(point), 0); }

  /// Chooses a tool. If `kind` is given, it sets the tool's first option to that word.
  void use(const char* tool, std::string_view kind = "") {
    pointer.choose(pointer.named(tool));
    if (kind.empty()) return;
    const Choice choice = std::get<Choice>(pointer.tool().options().front().value);
    *choice.value = static_cast<std::uint8_t>(std::ranges::find(choice.words, kind) - choice.words.begin());
  }

  void use_part(const std::string& part) {
    use("Add");
    dynamic_cast<AddTool&>(pointer.tool()).choose(part_source(part));
  }

  template <class IdType>
  [[nodiscard]] IdType selected() const {
    return only<IdType>(document.selection()).at(0);
  }

  /// Returns the centre of the first filled annotation of a colour, or one point of it if it is a line.
  [[nodiscard]] glm::vec2 mark(const Color& color, std::size_t point = 0) const {
    const std::vector<Annotations::Path> paths = pointer.annotations(false).paths;
    const Annotations::Path& path =
        paths.at(std::ranges::find(paths, color, &Annotations::Path::color) - paths.begin());
    return path.width == 0 ? (path.pixels[0] + path.pixels[2]) / 2.0F : path.pixels.at(point);
  }

  Pointer pointer{workspace};
};

}  // namespace mulli::app
