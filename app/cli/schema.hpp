#pragma once

#include <string>

namespace mulli::app {

/// Returns the JSON Schema of scene files. It is generated from the same field descriptions that the reader uses.
std::string scene_schema();

}  // namespace mulli::app
