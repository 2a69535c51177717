#pragma once

#include "models/reading/model_file.hpp"

namespace mulli::app {

/// These throw Error with the cause.
ModelFile read_obj(const SceneSource& source);
ModelFile read_stl(const SceneSource& source);

}  // namespace mulli::app
