#pragma once

#include <mulli/math.hpp>

#include <string_view>

namespace mulli::app {

/// Draws a slider as a filled bar, and returns whether the value changed. A wide range is logarithmic. A double click
/// or Ctrl+click lets the user type a value, which may lie outside the range.
bool slider(const char* id, float& value, Range range, std::string_view unit);

}  // namespace mulli::app
