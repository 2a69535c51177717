#pragma once

// Typing a number, in place of the slider or the drag field that shows it. The widget is known by the current ImGui id.

#include <optional>
#include <string_view>

namespace mulli::app {

struct NumberKind {
  std::string_view unit;
  bool whole = false;
};

/// Returns whether the widget is being typed into. That includes the one after a widget in which Tab was pressed.
bool is_entering_number(double value);
void begin_number_entry(double value);
/// Draws the text field, and returns the number once it is accepted. Text that cannot be read changes nothing, and the
/// reason is shown under it.
std::optional<double> number_entry(float width, NumberKind kind);

}  // namespace mulli::app
