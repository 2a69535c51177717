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
  std::vector<std::string> show;    ///< the keys of the overlays to switch on
  std::vector<std::string> select;  ///< the names of the things to select
  std::int64_t frames = 0;          ///< 0 writes one image, without a frame number
  std::int64_t every = 1;           ///< steps between frames
  std::string output;
};

/// Returns a workspace with the requested overlays and selection. Throws Error for an unknown overlay or name.
Workspace prepare_shot(Scene scene, const ShotOptions& options);

/// Simulates the scene and writes PNG files, without needing a display. Throws Error on failure.
void render_shots(Workspace& workspace, const ShotOptions& options);

}  // namespace mulli::app
