#pragma once

#include <mulli/runtime.hpp>

#include "support/errors.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace mulli {

/// A scene with a runtime. `keys` are those of a file's top level, after its version.
struct RuledScene {
  explicit RuledScene(const std::string& keys) : scene(load_scene({"a.json", R"({"mulli": 1, )" + keys + "}"})) {}
  explicit RuledScene(Scene loaded) : scene(std::move(loaded)) {}

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      runtime.step(scene);
      const RuleEvents& events = runtime.rule_events();
      warnings.insert(warnings.end(), events.warnings.begin(), events.warnings.end());
      messages.insert(messages.end(), events.messages.begin(), events.messages.end());
    }
  }

  [[nodiscard]] double operator[](const std::string& formula) const {
    return Formula(formula, scene).evaluate(scene, runtime);
  }

  [[nodiscard]] std::string saved() {
    runtime.suspend(scene);
    return write_scene(scene);
  }

  Scene scene;
  Runtime runtime;
  std::vector<std::string> warnings;
  std::vector<std::string> messages;
};

/// A ball 2 m above the ground, and a wheel on a motor.
inline const std::string kBallAndWheel = R"(
  "bodies": [{"name": "ground", "type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0]},
             {"name": "ball", "shape": {"type": "sphere", "radius": 0.1}, "position": [0, 2.1, 0], "mass": 2, "restitution": 0.8},
             {"name": "wheel", "shape": {"type": "sphere"}, "position": [5, 3, 0], "mass": 1}],
  "joints": [{"name": "axle", "type": "hinge", "a": "wheel", "anchor": [5, 3, 0], "axis": [0, 0, 1], "motor_force": 1000}], )";

}  // namespace mulli
