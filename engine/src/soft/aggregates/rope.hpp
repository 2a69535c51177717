#pragma once

#include "soft/aggregates/blueprint.hpp"

#include <span>

namespace mulli {

Blueprint make_rope(const AggregateDef& def);

/// Returns `rods` + 1 points that are `spacing` (m) apart. They start at the first point of a path, follow it, and go
/// straight on past its end.
std::vector<vec3> lay_along(std::span<const vec3> path, float spacing, std::uint32_t rods);

/// Does the same, but first bows a path that is too short, so that the last point is at its end. It bows further the
/// way that it does already, or else toward `down`.
std::vector<vec3> lay_between_ends(std::span<const vec3> path, float spacing, std::uint32_t rods, const vec3& down);

}  // namespace mulli
