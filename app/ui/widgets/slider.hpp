#pragma once

#include "ui/widgets/number_entry.hpp"

#include <mulli/math.hpp>

#include <span>

namespace mulli::app {

/// Draws a slider as a filled bar, and returns whether the value changed. A wide range is logarithmic. A double click
/// or Ctrl+click lets the user type a value, which may lie outside the range. `note` is shown in place of the unit.
bool slider(const char* id, float& value, Range range, NumberKind kind, std::string_view note = {});

/// Draws a row of numbers, and returns whether one changed. A drag changes a number by `speed` for each pixel, and a
/// click lets the user type it.
bool drag_numbers(std::span<double> values, double speed, int decimals, NumberKind kind);

}  // namespace mulli::app
