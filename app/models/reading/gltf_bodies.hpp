#pragma once

#include "models/reading/gltf_file.hpp"

namespace mulli::app {

/// Returns the bodies and joints that a file describes. What the engine cannot do is a warning of the file's.
Scene scene_from(GltfFile& file);

}  // namespace mulli::app
