#include "collision/cast.hpp"

#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/ray_clipper.hpp"

namespace mulli {

std::optional<ConvexHit> cast_ray(const vec3& origin, const vec3& travel, const Convex& target, const Pose& pose) {
  const glm::dquat to_local = glm::normalize(glm::dquat(glm::conjugate(pose.rotation)));
  const dvec3 start = to_local * (dvec3(origin) - dvec3(pose.position));
  RayClipper ray(start, to_local * dvec3(travel));
  kind_of(target).clip_ray(target, ray);
  if (!ray.hits()) return std::nullopt;
  return ConvexHit{static_cast<float>(ray.enter()), vec3(dvec3(origin) + ray.enter() * dvec3(travel)),
                   pose.rotation * vec3(ray.normal())};
}

vec3 shift_out_of_touch(const Convex& moving, const Pose& start, const vec3& travel, const Convex& target,
                        const Pose& pose) {
  constexpr float kParallel = 1e-3F;  // the sine of the angle within which a path runs along a surface
  const float deepest = 0.04F * moving.inner_radius + std::min(5e-4F, 0.2F * moving.inner_radius);
  const ConvexPair pair{target, pose, moving, start, kUnlimited};
  const Separation separation = separate_convex(pair, normalize_or(start.position - pose.position, vec3(0, 1, 0)));
  const bool approaches = -glm::dot(travel, separation.normal) > kParallel * glm::length(travel);
  if (approaches || separation.distance < -deepest) return vec3(0);
  return separation.normal * std::max(pair.slack() - separation.distance, 0.0F);
}

// Conservative advancement: the shapes cannot touch before the gap along a separating axis has closed, so this steps to
// there and tests again.
std::optional<ConvexHit> cast_convex(const Convex& moving, const Pose& start, const vec3& travel, const Convex& target,
                                     const Pose& pose) {
  constexpr int kMostSteps = 32;
  Pose now = start;
  const ConvexPair pair{target, pose, moving, now, kUnlimited};
  vec3 normal = normalize_or(start.position - pose.position, vec3(0, 1, 0));
  float fraction = 0;
  for (int step = 0;; ++step) {
    const Separation separation = separate_convex(pair, normal);
    normal = separation.normal;
    const float approach = -glm::dot(travel, normal);
    if (separation.distance >= 0 && approach <= 0) return std::nullopt;
    const float next = separation.distance > 0 ? fraction + separation.distance / approach : fraction;
    if (next > 1) return std::nullopt;
    if (separation.distance < 0.05F * pair.slack() || next == fraction || step == kMostSteps) {
      return ConvexHit{fraction, separation.deepest->position - normal * (0.5F * separation.distance), normal};
    }
    fraction = next;
    now.position = start.position + fraction * travel;
  }
}

}  // namespace mulli
