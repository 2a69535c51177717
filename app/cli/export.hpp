#pragma once

#include <mulli/scene.hpp>

#include <cstdint>
#include <string>

namespace mulli::app {

struct ExportOptions {
  std::string output;
  std::int64_t steps = 0;  ///< of the animation; 0 for none
  std::int64_t every = 1;
};

/// Writes the scene as a GLB file, and reports what that cannot hold. Throws Error.
void export_scene(Scene& scene, const ExportOptions& options);

}  // namespace mulli::app
