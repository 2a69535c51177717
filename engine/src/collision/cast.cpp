#include "collision/cast.hpp"

#include "collision/collide.hpp"

namespace mulli {

std::optional<ConvexHit> cast_ray(const vec3& origin, const vec3& travel, const Convex& target, const Pose& pose) {
  const vec3 start = pose.to_local(origin);
  const vec3 step = glm::conjugate(pose.rotation) * travel;
  float fraction = 0;
  for (int iteration = 0; iteration < 40; ++iteration) {
    const SurfaceDistance surface = distance_to(target, start + fraction * step);
    const float approach = -glm::dot(step, surface.normal);
    if (approach <= 0 || (iteration == 0 && surface.distance < 0)) break;
    const float next = fraction + surface.distance / approach;
    if (next > 1) break;
    if (surface.distance < 1e-4F * target.inner_radius || next == fraction) {
      return ConvexHit{next, origin + next * travel, pose.rotation * surface.normal};
    }
    fraction = next;
  }
  return std::nullopt;
}

// The solids cannot touch before the gap along a separating axis has closed, so step to there and look again.
std::optional<ConvexHit> cast_convex(const Convex& moving, const Pose& start, const vec3& travel, const Convex& target,
                                     const Pose& pose) {
  const float touching = 1e-3F * glm::min(moving.inner_radius, target.inner_radius);
  AxisCache cache;
  float fraction = 0;
  for (int iteration = 0; iteration < 40; ++iteration) {
    const Pose now{start.position + fraction * travel, start.rotation};
    const Manifold manifold = collide_once(target, pose, moving, now, kUnlimited, cache);
    const float approach = -glm::dot(travel, manifold.normal);
    if (manifold.distance < 0 || (manifold.distance < touching && approach > 0)) {
      const vec3 point = manifold.count > 0
                             ? manifold.points[0].position
                             : now.apply(support(moving, glm::conjugate(now.rotation) * -manifold.normal));
      return ConvexHit{fraction, point, manifold.normal};
    }
    if (approach <= 0) break;
    fraction += manifold.distance / approach;
    if (fraction > 1) break;
  }
  return std::nullopt;
}

}  // namespace mulli
