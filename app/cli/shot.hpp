#pragma once

#include <mulli/scene.hpp>

#include <cstdint>
#include <string>

namespace mulli::app {

struct ShotOptions {
  std::int64_t steps = 0;
  glm::ivec2 size{1280, 720};  ///< pixels
  bool contacts = false;
  std::string output;
};

/// Simulates, and writes one picture as a PNG file. Needs no display. Throws Error.
void shoot_scene(Scene scene, const ShotOptions& options);

}  // namespace mulli::app
