#pragma once

#include <mulli/fields.hpp>

namespace mulli::app {

/// Shows one field as a row of a form, and changes it in place. Returns whether it did. `world` names what the field
/// refers to. `mixed` says that other things, which a change goes to as well, have other values.
bool edit_field(const Field& field, const World& world, bool mixed = false);
/// The same without a label, for a row that has been started.
bool edit_value(const Field& field, const World& world);

}  // namespace mulli::app
