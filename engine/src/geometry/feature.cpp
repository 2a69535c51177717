#include "geometry/feature.hpp"

namespace mulli {
namespace {

constexpr int kRimPoints = 8;

}  // namespace

Feature find_feature(const Convex& convex, const Pose& pose, const vec3& direction) {
  const mat3 axes = glm::mat3_cast(pose.rotation);
  Feature feature;
  kind_of(convex).support_feature(convex, direction * axes, feature);
  for (int i = 0; i < feature.count; ++i) feature.corners[i] = pose.position + axes * feature.corners[i];
  feature.normal = axes * feature.normal;
  feature.centre = pose.position + axes * feature.centre;
  feature.edge = axes * feature.edge;
  if (feature.radius > 0) feature.count = kRimPoints;
  return feature;
}

void sample_rim(Feature& disc, const vec3& down, const vec3& fixed, float slack) {
  const vec3 tilt = glm::cross(glm::cross(disc.normal, down), disc.normal);
  const vec3 u = disc.radius * (glm::length(tilt) * disc.radius > slack ? glm::normalize(tilt) : fixed);
  const vec3 v = glm::cross(disc.normal, u);
  const std::array<vec3, kRimPoints / 2> spokes{u, kHalfRootTwo * (u + v), v, kHalfRootTwo * (v - u)};
  for (int i = 0; i < kRimPoints / 2; ++i) {
    disc.corners[i] = disc.centre + spokes[i];
    disc.corners[i + kRimPoints / 2] = disc.centre - spokes[i];
  }
}

}  // namespace mulli
