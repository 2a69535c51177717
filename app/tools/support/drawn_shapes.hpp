#pragma once

// Turns a drawn line into a mesh. The line lies in the xy plane, and its points are in m.

#include <mulli/shape.hpp>

#include <vector>

namespace mulli::app {

/// Returns the area within a closed line, m². It is positive if the line runs anticlockwise.
float signed_area(const std::vector<glm::vec2>& outline);

/// Drops the points of a line that lie within `tolerance` of the rest (Ramer, Douglas and Peucker).
std::vector<glm::vec2> simplified(const std::vector<glm::vec2>& line, float tolerance);

/// A hand that closes an outline runs past its start. This ends the line where its two ends come nearest, if that is
/// within `reach`.
std::vector<glm::vec2> without_overrun(const std::vector<glm::vec2>& line, float reach);

/// These close the line, and throw Error if it then crosses itself or encloses nothing. The second spins it about the
/// upright line through its leftmost point.
Mesh slab_from(const std::vector<glm::vec2>& outline, float depth);
Mesh spun_from(const std::vector<glm::vec2>& outline);

/// These round the corners of a path in space, and carry a pipe or an open gutter of this inner radius along it.
Mesh tube_along(const std::vector<glm::vec3>& path, float radius);
Mesh track_along(const std::vector<glm::vec3>& path, float radius);

}  // namespace mulli::app
