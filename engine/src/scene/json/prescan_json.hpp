#pragma once

#include "scene/limits.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace mulli::scene {

/// Runs over the punctuation of a JSON text, which is many times quicker than parsing it and builds nothing. Throws
/// Error, which begins with "name:line:", when the text is past a limit. Returns where its trailing commas are.
std::vector<std::size_t> survey(std::string_view text, const std::string& name, const Limits& limits);

}  // namespace mulli::scene
