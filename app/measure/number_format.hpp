#pragma once

// Numbers as a person reads them.

#include <cstddef>
#include <string>
#include <string_view>

namespace mulli::app {

/// So many significant figures, with no exponent for everyday sizes; a dash for what is not a number.
std::string format_number(double value, std::string_view unit = {}, int digits = 4);
/// Such as "1 body" or "2 bodies".
std::string format_count(std::size_t count, const char* one, const char* many);

/// The next of 1, 2, 5, 10 and so on. A value that is one of them but for rounding stays.
double nice_ceiling(double value);

}  // namespace mulli::app
