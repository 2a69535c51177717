#pragma once

#include <string>

namespace mulli::app {

/// The JSON Schema of scene files, made from the descriptions of the fields that the reader uses.
std::string scene_schema();

}  // namespace mulli::app
