#pragma once

// Where in the world the pointer is, for building.

#include "draw/list/camera.hpp"

#include <optional>

namespace mulli::app {

struct PickPoint {
  glm::dvec3 point{0};  ///< m
  glm::vec3 normal{0, 1, 0};
  std::optional<Target> target;  ///< nothing in the air

  template <class Kind>
  [[nodiscard]] const Kind* on() const {
    return target ? std::get_if<Kind>(&*target) : nullptr;
  }
};

/// What places are rounded to: a tenth of the floor's grid, m.
double snap_step(const View& view);
double snapped(double value, double step);
/// To two significant figures, for a positive value that the user has not chosen but will read.
float rounded(double value);

/// The world's axis that points most nearly at the eye. Points in the air lie on a plane square to it.
glm::vec3 facing_axis(const World& world, const View& view);
/// Nothing when the pixel's ray misses the plane.
std::optional<glm::dvec3> on_plane(const View& view, const glm::vec2& pixel, const glm::dvec3& through,
                                   const glm::vec3& normal);

/// On the body under the pixel, else on the ground at y = 0, else in the air.
PickPoint pick_surface(const World& world, const View& view, const glm::vec2& pixel);
/// On the thing under the pixel, else in the air on the plane `through` a point, or on the floor before that.
/// Near the middle lines of a body's face, it is on them.
PickPoint pick_point(const World& world, const View& view, const glm::vec2& pixel, const glm::dvec3& through);
/// The same, with whatever is under the pixel taken for the floor.
PickPoint pick_point_over_ground(const World& world, const View& view, const glm::vec2& pixel,
                                 const glm::dvec3& through);

/// The part of a shift that leaves things no deeper in a floor than they are.
glm::dvec3 above_floors(const World& world, const Bounds& things, glm::dvec3 shift);

}  // namespace mulli::app
