#pragma once

#include "tests/support/names.hpp"
#include "tools/support/workspace.hpp"

#include <gmock/gmock.h>

#include <string>

namespace mulli::app {

inline constexpr const char* kScene = R"({"mulli": 1, "camera": {"eye": [0, 0.5, 10], "target": [0, 0.5, 0]},
  "bodies": [
    {"name": "floor", "type": "static", "shape": {"type": "box", "size": [50, 1, 50]}, "position": [0, -0.5, 0]},
    {"name": "box", "shape": {"type": "box"}, "position": [0, 0.5, 0]},
    {"name": "ball", "shape": {"type": "sphere"}, "position": [3, 4, 0]},
    {"name": "wheel", "shape": {"type": "cylinder"}, "position": [-3, 3, 0]}],
  "particles": [{"name": "bob", "position": [1.5, 2, 0], "radius": 0.01}],
  "cloths": [{"name": "sheet", "origin": [0, 3, -4], "resolution": [5, 5], "pins": [[0, 0], [4, 0]]}],
  "joints": [{"name": "axle", "type": "hinge", "a": "wheel", "anchor": [-3, 3, 0]}],
  "links": [{"name": "tie", "a": "bob", "b": "box"}],
  "controls": [{"key": "up", "joint": "axle", "motor_speed": 2, "motor_force": 1e4}]})";

class Editing : public testing::Test {
 protected:
  [[nodiscard]] const World& world() const { return document.world(); }
  [[nodiscard]] std::string text() const { return write_scene(document.scene()); }

  template <class IdType = BodyId>
  [[nodiscard]] IdType named(const std::string& name) const {
    return find_named<IdType>(world(), name);
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) document.step();
  }

  void edit(const Edit& change) {
    document.edit(change);
    document.end_gesture();
  }

  Workspace workspace{load_scene({"scene", kScene})};
  Document& document = workspace.document;
};

}  // namespace mulli::app
