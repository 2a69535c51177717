#pragma once

#include "tools/support/workspace.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace mulli::app {

struct ShotOptions {
  std::int64_t steps = 0;
  glm::ivec2 size{1280, 720};  ///< pixels
  bool contacts = false;
  std::vector<std::string> show;    ///< the keys of overlays
  std::vector<std::string> select;  ///< the names of things
  std::int64_t frames = 0;          ///< 0 for one picture with no number
  std::int64_t every = 1;           ///< steps between frames
  std::string output;
};

/// The scene with the overlays and the selection that the options ask for. Throws Error when one is not there.
Workspace prepare_shot(Scene scene, const ShotOptions& options);

/// Simulates, and writes PNG files. Needs no display. Throws Error.
void render_shots(Workspace& workspace, const ShotOptions& options);

}  // namespace mulli::app
