#pragma once

#include <mulli/scene.hpp>

namespace mulli::app {

/// Builds walls of 5 by 5 boxes that never sleep. This scene steps fast for its size, so it is a hard test of the
/// ratio.
inline Scene walls_of(int boxes) {
  Scene scene{.world = World({.sleep = false})};
  scene.world.add(BodyDef{.type = BodyType::Static, .shape = Box{{1000, 1, 1000}}, .position = {0, -0.5, 0}});
  for (int i = 0; i < boxes; ++i) {
    const glm::ivec2 wall(i / 25 % 20, i / 500);
    const glm::ivec2 brick(i % 5, i / 5 % 5);
    scene.world.add(BodyDef{.position = {8 * wall.x + brick.x, 0.5 + brick.y, 3 * wall.y}});
  }
  return scene;
}

}  // namespace mulli::app
