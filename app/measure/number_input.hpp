#pragma once

#include <string_view>

namespace mulli::app {

/// Reads what a person typed into a field whose values are in `unit`, and returns it in that unit. It takes a decimal
/// point or comma, arithmetic and units, as in "1,62", "1/4" and "1 m + 20 cm". A number with no unit is in the
/// field's. Throws Error with the reason unless it understands all of the text.
double read_number(std::string_view text, std::string_view unit);

}  // namespace mulli::app
