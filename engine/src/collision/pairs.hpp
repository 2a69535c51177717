#pragma once

#include "collision/collide.hpp"
#include "collision/segment.hpp"

#include <optional>

namespace mulli {

/// Two solids to be tested, in the order that the routine for their types takes them.
struct Pair {
  const Convex& a;
  const Pose& pose_a;
  const Convex& b;
  const Pose& pose_b;
  float margin;  ///< m

  /// The length that every tolerance is a fraction of: the smaller inner radius. A triangle has none. m
  [[nodiscard]] float scale() const {
    return b.type == ConvexType::Triangle ? a.inner_radius : glm::min(a.inner_radius, b.inner_radius);
  }
  /// Separations that differ by less than this count as equal, m.
  [[nodiscard]] float slack() const { return 0.002F * scale(); }
};

/// Solids that overlap sideways by less than this fraction of the scale only graze, and get no points. Thus a
/// body that has sunk a little into one tile does not meet the side of the next.
inline constexpr float kGraze = 0.01F;

inline Segment core_of(const Convex& capsule, const Pose& pose) {
  const quat& q = pose.rotation;
  const vec3 y_axis(2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.w * q.x));
  return {pose.position, y_axis, capsule.half.y};
}

/// The contact, along `normal`, of a ball of radius `reach` about `centre` with a point: nothing if the point lies
/// well off to the side. The ball's own solid ends at `radius`, and the rest of the reach is the other's.
std::optional<ManifoldPoint> ball_contact(const vec3& centre, const vec3& point, const vec3& normal, float radius,
                                          float reach);

/// Fills a manifold for a capsule from its deepest point and the ends of the stretch that faces the other solid.
void add_line_contact(Manifold& manifold, const ManifoldPoint& deepest,
                      const std::array<std::optional<ManifoldPoint>, 2>& ends, const Pair& pair);

Manifold collide_spheres(const Pair& pair);
Manifold collide_sphere_capsule(const Pair& pair);
Manifold collide_sphere_solid(const Pair& pair);
Manifold collide_capsules(const Pair& pair);
Manifold collide_capsule_box(const Pair& pair);
/// `a` is the larger.
Manifold collide_boxes(const Pair& pair, AxisCache& cache);

}  // namespace mulli
