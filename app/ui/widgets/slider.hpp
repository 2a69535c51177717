#pragma once

#include <mulli/math.hpp>

#include <string_view>

namespace mulli::app {

/// A slider drawn as a filled bar; a wide range is logarithmic. A double click or Ctrl+click types a value, which may
/// lie outside the range. Returns whether the value changed.
bool slider(const char* id, float& value, Range range, std::string_view unit);

}  // namespace mulli::app
