#pragma once

#include <mulli/scene.hpp>
#include "scene/json/json.hpp"

#include <string>

namespace mulli::scene {

/// The source's text with its overrides made. What the first of them wrote has line -1, and so on. Throws Error.
Json parse_with_overrides(const SceneSource& source, const Limits& limits);

/// How an error about something on a line begins: with the file and the line, or with the override that wrote it.
std::string place_of_line(const SceneSource& source, int line);

}  // namespace mulli::scene
