#pragma once

#include <optional>
#include <string>

namespace mulli::app {

/// Returns the file of an installed font that matches a fontconfig pattern exactly, such as "Inter:style=Regular".
std::optional<std::string> find_font(const std::string& pattern);

}  // namespace mulli::app
