#pragma once

// Editors for curves, gradients and zones. Each fills the rest of a form row, adds more rows if it needs them, and
// returns whether it changed the value.

#include <mulli/fields.hpp>

namespace mulli::app {

/// Edits a curve. The graph's vertical axis covers at least the range `usual`.
bool edit_curve(Curve& curve, Range usual);
bool edit_gradient(Gradient& gradient);

/// These edit zones, whose lengths are labelled with `unit`.
bool edit_zone(Zone& zone, std::string_view unit, const World& world);
bool edit_zone(std::optional<Zone>& zone, std::string_view unit, const World& world);
bool edit_zone(std::vector<Zone>& zones, std::string_view unit, const World& world);

}  // namespace mulli::app
