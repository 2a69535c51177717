#include "collision/collide.hpp"

#include "collision/pairs.hpp"

namespace mulli {
namespace {

/// For a pair whose types are in the order of ConvexType.
Manifold collide_ordered(const Pair& pair, AxisCache& cache) {
  if (pair.a.type == ConvexType::Sphere) {
    if (pair.b.type == ConvexType::Sphere) return collide_spheres(pair);
    return pair.b.type == ConvexType::Capsule ? collide_sphere_capsule(pair) : collide_sphere_solid(pair);
  }
  if (pair.a.type == ConvexType::Capsule) {
    return pair.b.type == ConvexType::Capsule ? collide_capsules(pair) : collide_capsule_box(pair);
  }
  return collide_boxes(pair, cache);
}

}  // namespace

Manifold collide(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b, float margin,
                 AxisCache& cache) {
  const bool in_order = a.type != b.type ? a.type < b.type : a.outer_radius >= b.outer_radius;
  Manifold manifold =
      collide_ordered(in_order ? Pair{a, pose_a, b, pose_b, margin} : Pair{b, pose_b, a, pose_a, margin}, cache);
  if (!in_order) manifold.normal = -manifold.normal;
  return manifold;
}

Manifold collide_once(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b, float margin,
                      AxisCache& cache) {
  Manifold manifold = collide(a, pose_a, b, pose_b, margin, cache);
  for (; manifold.count > 1; --manifold.count) {
    const ManifoldPoint& last = manifold.points[manifold.count - 1];
    if (last.separation < manifold.points[0].separation) manifold.points[0] = last;
  }
  return manifold;
}

}  // namespace mulli
