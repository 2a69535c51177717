#pragma once

// Each fills the rest of a form's row, and the rows after it if it needs them. It returns whether it changed the value.

#include <mulli/fields.hpp>

namespace mulli::app {

/// `usual` is the range of values that the graph shows at least.
bool edit_curve(Curve& curve, Range usual);
bool edit_gradient(Gradient& gradient);

/// `unit` is that of the zone's lengths.
bool edit_zone(Zone& zone, std::string_view unit, const World& world);
bool edit_zone(std::optional<Zone>& zone, std::string_view unit, const World& world);
bool edit_zone(std::vector<Zone>& zones, std::string_view unit, const World& world);

}  // namespace mulli::app
