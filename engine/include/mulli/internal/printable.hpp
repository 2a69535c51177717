#pragma once

#include <string>
#include <string_view>

namespace mulli::internal {

/// Returns the text with each control character replaced by its JSON escape, so that a name cannot break a line or send
/// commands to the terminal.
std::string printable(std::string_view text);

}  // namespace mulli::internal
