#include "collision/narrow_phase/collide.hpp"

#include "collision/narrow_phase/convex_pair.hpp"
#include "core/float4.hpp"

#include <bit>

namespace mulli {
namespace {

Manifold collide_general(const ConvexPair& pair, AxisCache& cache) {
  Manifold manifold = find_points(pair, separate(pair, cache));
  if (pair.a.type == ConvexType::Box && manifold.count > 0) {
    const quat to_box = glm::conjugate(pair.pose_a.rotation);
    const Aabb other = bounds(pair.b, {pair.pose_a.to_local(pair.pose_b.position), to_box * pair.pose_b.rotation});
    smooth_seams(pair, glm::max(other.lower, -other.upper) - pair.a.half, to_box * manifold.normal, manifold);
  }
  return manifold;
}

/// Collides a pair whose types are in the order of ConvexType, with the larger first when they are the same. The cases
/// are closed forms for speed; the default needs only a shape's ConvexKind, so it is right for every kind.
Manifold collide_ordered(const ConvexPair& pair, AxisCache& cache) {
  const ConvexType a = pair.a.type;
  switch (pair.b.type) {
    case ConvexType::Sphere: return collide_spheres(pair);
    case ConvexType::Capsule: return a == ConvexType::Sphere ? collide_sphere_capsule(pair) : collide_capsules(pair);
    case ConvexType::Box:
      if (a == ConvexType::Box) return collide_boxes(pair, cache);
      return a == ConvexType::Sphere ? collide_sphere_box(pair) : collide_capsule_box(pair);
    case ConvexType::Triangle: return collide_triangle(pair, cache);
    default: return a == ConvexType::Sphere ? collide_sphere_convex(pair) : collide_general(pair, cache);
  }
}

}  // namespace

void smooth_seams(const ConvexPair& pair, const vec3& gaps, const vec3& normal, Manifold& manifold) {
  const unsigned flush =
      lane_bits((abs4(to_lanes(gaps)) < kFlushTolerance * pair.scale()) & (abs4(to_lanes(normal)) != 1));
  for (unsigned bits = flush & 7U; bits != 0 && manifold.count > 0; bits &= bits - 1) {
    const int i = std::countr_zero(bits);
    // A normal more than about 6° off the face's comes from one of the box's sides.
    if (std::abs(normal[i]) < 0.995F) {
      manifold.count = 0;
    } else {
      vec3 face(0);
      face[i] = std::copysign(1.0F, normal[i]);
      const bool box_is_b = pair.b.type == ConvexType::Box;
      face = (box_is_b ? pair.pose_b : pair.pose_a).rotation * face;
      const vec3 roll = box_is_b ? roll_between(pair.a, pair.pose_a, manifold.normal, face)
                                 : roll_between(pair.b, pair.pose_b, -manifold.normal, -face);
      for (ManifoldPoint& point : manifold.points)
        point.position += roll + (box_is_b ? 0.5F : -0.5F) * point.separation * (face - manifold.normal);
      manifold.normal = face;
      manifold.distance = gaps[i];
    }
  }
}

Manifold collide(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b, float margin,
                 AxisCache& cache) {
  const bool in_order = a.type != b.type ? a.type < b.type : a.outer_radius >= b.outer_radius;
  Manifold manifold = collide_ordered(
      in_order ? ConvexPair{a, pose_a, b, pose_b, margin} : ConvexPair{b, pose_b, a, pose_a, margin}, cache);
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
