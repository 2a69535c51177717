#pragma once

#include "scene/limits.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace mulli::scene {

/// Scans the punctuation of a JSON text, which is many times quicker than parsing it and builds nothing. Throws Error,
/// which begins with "name:line:", when the text is past a limit. Returns the positions of its trailing commas.
std::vector<std::size_t> prescan_json(std::string_view text, const std::string& name, const Limits& limits);

}  // namespace mulli::scene
