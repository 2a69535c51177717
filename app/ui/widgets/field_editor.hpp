#pragma once

#include <mulli/fields.hpp>

namespace mulli::app {

/// Draws a field as a form row, edits it in place, and returns whether it changed. `world` supplies the names of things
/// that the field refers to. `mixed` marks a field whose value differs among the selected things.
bool edit_field(const Field& field, const World& world, bool mixed = false);
/// Works like edit_field(), but draws no label, for a row that has already been started.
bool edit_value(const Field& field, const World& world);

}  // namespace mulli::app
