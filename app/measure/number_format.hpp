#pragma once

// Formats numbers for display.

#include <cstddef>
#include <string>
#include <string_view>

namespace mulli::app {

/// Formats a value to `digits` significant figures, without an exponent for everyday sizes. NaN becomes a dash.
std::string format_number(double value, std::string_view unit = {}, int digits = 4);
/// Formats a count with its noun, such as "1 body" or "2 bodies".
std::string format_count(std::size_t count, const char* one, const char* many);

/// Rounds up to 1, 2 or 5 times a power of ten. A value within 0.1% above such a number rounds down to it.
double nice_ceiling(double value);

}  // namespace mulli::app
