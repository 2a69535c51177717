#pragma once

#include <string>
#include <string_view>

namespace mulli::internal {

/// With each control character written as its JSON escape, so that a name cannot break a line or steer the terminal.
std::string printable(std::string_view text);

}  // namespace mulli::internal
