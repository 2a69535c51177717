#pragma once

#include <mulli/scene.hpp>
#include "scene/json/json.hpp"

#include <string>

namespace mulli::scene {

/// Parses the source's text and applies its overrides. Values from the first override have line −1, and so on. Throws
/// Error.
Json parse_with_overrides(const SceneSource& source, const Limits& limits);

/// The start of an error message about a line: the file and the line, or the override that wrote the value.
std::string place_of_line(const SceneSource& source, int line);

}  // namespace mulli::scene
