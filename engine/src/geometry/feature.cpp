#include "geometry/feature.hpp"

#include "geometry/polytope.hpp"

namespace mulli {
namespace {

constexpr int kRimPoints = 8;
constexpr float kHalfRootTwo = 0.70710678F;
/// A face that the direction meets at a smaller cosine is seen edge on.
constexpr float kEdgeOn = 0.2F;

void set_line(Feature& feature, const vec3& from, const vec3& to) {
  feature.corners[0] = from;
  feature.corners[1] = to;
  feature.count = from == to ? 1 : 2;
}

/// The face that meets the direction most squarely need not hold the foremost vertex. So go from that vertex to
/// its most level edge, and take the better of that edge's two faces. A face whose normal is the direction wins
/// outright.
void find_on_polytope(const Polytope& polytope, const vec3& direction, Feature& feature) {
  const std::uint32_t tip = farthest(polytope.vertices, direction);
  const Polytope::Edge* level = polytope.edges.data();
  const Polytope::Face* face = polytope.faces.data();
  vec2 best(kUnlimited, 0);  // the edge's slope, and the face's cosine
  for (const Polytope::Edge& edge : polytope.edges) {
    if (edge.from != tip && edge.to != tip) continue;
    const vec3 along = glm::normalize(polytope.vertices[edge.to] - polytope.vertices[edge.from]);
    const float slope = std::abs(glm::dot(along, direction));
    for (const std::uint32_t side : {edge.left, edge.right}) {
      const float facing = polytope.faces[side].count > 2 ? glm::dot(polytope.faces[side].normal, direction) : -2;
      if (slope > best.x || (slope == best.x && facing <= best.y)) continue;
      best = {slope, facing};
      level = &edge;
      face = &polytope.faces[side];
      feature.edge = along;
    }
  }
  for (const Polytope::Face& other : polytope.faces) {
    if (other.count > 2 && length_squared(other.normal - direction) < 1e-11F) face = &other, best.y = 1;
  }
  if (best.y < kEdgeOn) return set_line(feature, polytope.vertices[level->from], polytope.vertices[level->to]);
  feature.normal = face->normal;
  feature.centre = face->normal * face->offset;
  feature.count = glm::min(static_cast<int>(face->count), kMostCorners);
  for (int i = 0; i < feature.count; ++i) feature.corners[i] = polytope.corner(*face, i * face->count / feature.count);
}

}  // namespace

Feature find_feature(const Convex& convex, const Pose& pose, const vec3& direction) {
  const mat3 axes = glm::mat3_cast(pose.rotation);
  const vec3 local = direction * axes;
  Feature feature;
  if (is_polytope(convex)) {
    find_on_polytope(Facets(convex), local, feature);
  } else if (convex.type == ConvexType::Cylinder && std::abs(local.y) > kHalfRootTwo) {
    feature.normal.y = std::copysign(1.0F, local.y);
    feature.centre = feature.normal * convex.half.y;
    feature.radius = convex.radius;
  } else {
    const vec3 outward = convex.type == ConvexType::Cylinder ? glm::normalize(vec3(local.x, 0, local.z)) : local;
    set_line(feature, convex.radius * outward - convex.half, convex.radius * outward + convex.half);
    feature.edge.y = 1;
  }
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
