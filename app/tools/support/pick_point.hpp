#pragma once

// Converts the pointer's position to a point in the world, with snapping, for the building tools.

#include "document/document.hpp"
#include "draw/list/camera.hpp"

#include <optional>

namespace mulli::app {

struct PickPoint {
  glm::dvec3 point{0};  ///< m
  glm::vec3 normal{0, 1, 0};
  std::optional<Target> target;  ///< unset for a point in empty space

  template <class Kind>
  [[nodiscard]] const Kind* on() const {
    return target ? std::get_if<Kind>(&*target) : nullptr;
  }
};

/// Returns the step to which positions snap, m: a tenth of the floor grid's spacing.
double snap_step(const View& view);
double snapped(double value, double step);
/// Rounds a positive value to two significant figures, so that a computed default is easy to read.
float rounded(double value);

/// Returns the world axis that points most directly at the eye. Points in empty space lie on a plane perpendicular to
/// it.
glm::vec3 facing_axis(const World& world, const View& view);
/// Intersects a pixel's ray with a plane. Returns nothing if it misses.
std::optional<glm::dvec3> on_plane(const View& view, const glm::vec2& pixel, const glm::dvec3& through,
                                   const glm::vec3& normal);

/// Returns the surface point under a pixel, or else a point on the plane y = 0, or else one in empty space.
PickPoint pick_surface(const Document& document, const View& view, const glm::vec2& pixel);
/// Returns the point on the thing under a pixel. With no thing there, it uses the camera-facing plane that contains
/// `through`, or a floor in front of that plane. The point snaps to the centre lines of a body's face.
PickPoint pick_point(const Document& document, const View& view, const glm::vec2& pixel, const glm::dvec3& through);
/// Works like pick_point(), but treats whatever is under the pixel as the floor.
PickPoint pick_point_over_ground(const Document& document, const View& view, const glm::vec2& pixel,
                                 const glm::dvec3& through);

/// Returns the free space above the bottom of a picked body, if that is hollow and open at the top, as a tank or a cup
/// is.
std::optional<Bounds> cavity_of(const World& world, const PickPoint& picked);

/// Returns the point of a room's bottom that is nearest to `point` and has space above it for a box of `size`, m.
glm::dvec3 placed_within(const Bounds& room, const glm::dvec3& point, const glm::dvec3& size);

/// Clamps a translation so that it pushes the bounds no deeper into a floor.
glm::dvec3 above_floors(const World& world, const Bounds& things, glm::dvec3 shift);

}  // namespace mulli::app
