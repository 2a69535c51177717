#pragma once

#include <mulli/scene.hpp>

#include <limits>
#include <vector>

namespace mulli::internal {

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

/// Converts an anchor, given in body axes from the centre of mass, to a point in world space, m.
glm::dvec3 anchor_point(const World& world, const LinkEnd& end, const glm::vec3& anchor);
/// Returns the world position of a joint frame on a body, m. A null body means the world.
glm::dvec3 joint_point(const World& world, BodyId body, const JointFrame& frame);

}  // namespace mulli::internal
