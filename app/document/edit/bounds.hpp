#pragma once

#include <mulli/scene.hpp>

#include <limits>
#include <optional>
#include <vector>

namespace mulli::app {

/// An axis-aligned bounding box, m. It is empty by default.
struct Bounds {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] glm::dvec3 centre() const { return (min + max) / 2.0; }
  [[nodiscard]] glm::dvec3 size() const { return max - min; }
  [[nodiscard]] bool overlaps(const Bounds& other) const;
  void add(const glm::dvec3& point, double radius = 0);
  void add(const Bounds& other);
};

/// Returns the bounds in the shape's local space.
Bounds bounds_of(const Shape& shape);
Bounds bounds_of(const World& world, const Thing& thing);
Bounds bounds_of(const World& world, const std::vector<Thing>& things);

/// Returns whether a body is a floor: a wide, level, static box. A floor is drawn with a grid, and the camera ignores
/// it when it frames the scene.
bool is_floor(const BodyDef& body);
std::vector<Thing> floors(const World& world);
std::vector<Thing> all_except_floors(const World& world);

/// Returns the world position of a joint frame on a body, m. A null body means the world.
glm::dvec3 joint_point(const World& world, BodyId body, const JointFrame& frame);

}  // namespace mulli::app
