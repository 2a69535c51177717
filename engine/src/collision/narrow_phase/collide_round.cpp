// Pairs with a sphere, and two capsules.
#include "collision/narrow_phase/convex_pair.hpp"

namespace mulli {
namespace {

/// The manifold of a ball about `centre`, of a's radius, with a surface at `distance` from the ball.
Manifold single_point(const ConvexPair& pair, const vec3& centre, const vec3& normal, float distance) {
  Manifold manifold{.normal = normal, .distance = distance, .count = distance < pair.margin ? 1 : 0};
  manifold.points[0] = {centre + normal * (pair.a.radius + 0.5F * distance), distance};
  return manifold;
}

/// Removes from an offset its component along a segment, unless the nearest point is an end. Rounding along a long
/// segment would otherwise tilt the normal.
vec3 perpendicular_part(const Segment& segment, float t, const vec3& offset) {
  return std::abs(t) < segment.half ? offset - segment.axis * glm::dot(offset, segment.axis) : offset;
}

}  // namespace

std::optional<ManifoldPoint> ball_contact(const vec3& centre, const vec3& point, const vec3& normal, float radius,
                                          float reach) {
  const vec3 offset = point - centre;
  const float along = glm::dot(offset, normal);
  const vec3 aside = offset - along * normal;
  const float aside_squared = length_squared(aside);
  if (aside_squared > square(0.3F * reach)) return std::nullopt;
  const float rise = std::sqrt(reach * reach - aside_squared);
  const float separation = along - rise;
  return ManifoldPoint{centre + (aside + rise * normal) * (radius / reach) + 0.5F * separation * normal, separation};
}

void add_line_contact(Manifold& manifold, const ManifoldPoint& deepest,
                      const std::array<std::optional<ManifoldPoint>, 2>& ends, const ConvexPair& pair) {
  const float near_squared = square(0.1F * pair.scale());
  const auto add = [&](const ManifoldPoint& point) {
    for (int i = 0; i < manifold.count; ++i) {
      if (length_squared(manifold.points[i].position - point.position) < near_squared) return;
    }
    if (point.separation < pair.margin) manifold.points[manifold.count++] = point;
  };
  // Along a line that is parallel to the surface the deepest point is unstable, so an end that is as deep replaces it.
  const int lower = ends[0] && (!ends[1] || ends[0]->separation <= ends[1]->separation + 0.5F * pair.slack()) ? 0 : 1;
  const float as_deep = glm::min(deepest.separation + pair.slack(), pair.margin);
  if (!ends[0] || !ends[1] || ends[lower]->separation >= as_deep) add(deepest);
  if (ends[lower]) add(*ends[lower]);
  if (ends[1 - lower]) add(*ends[1 - lower]);
}

Manifold collide_spheres(const ConvexPair& pair) {
  const vec3 offset = pair.pose_b.position - pair.pose_a.position;
  const float length = glm::length(offset);
  const vec3 normal = length > 1e-6F * pair.scale() ? offset / length : vec3(0, 1, 0);
  return single_point(pair, pair.pose_a.position, normal, length - pair.a.radius - pair.b.radius);
}

Manifold collide_sphere_capsule(const ConvexPair& pair) {
  const Segment core = axis_segment(pair.b, pair.pose_b);
  const float t = core.nearest(pair.pose_a.position);
  const vec3 offset = perpendicular_part(core, t, core.at(t) - pair.pose_a.position);
  const float length = glm::length(offset);
  const vec3 normal = length > 1e-4F * pair.scale() ? offset / length : perpendicular(core.axis);
  return single_point(pair, pair.pose_a.position, normal, length - pair.a.radius - pair.b.radius);
}

Manifold collide_sphere_box(const ConvexPair& pair) {
  const vec3 centre = pair.pose_b.to_local(pair.pose_a.position);
  const SurfaceDistance surface = distance_to(pair.b, centre);
  Manifold manifold = single_point(pair, pair.pose_a.position, pair.pose_b.rotation * -surface.normal,
                                   surface.distance - pair.a.radius);
  smooth_seams(pair, glm::abs(centre) - pair.b.half - pair.a.radius, -surface.normal, manifold);
  return manifold;
}

Manifold collide_sphere_convex(const ConvexPair& pair) {
  const SurfaceDistance surface = distance_to(pair.b, pair.pose_b.to_local(pair.pose_a.position));
  return single_point(pair, pair.pose_a.position, pair.pose_b.rotation * -surface.normal,
                      surface.distance - pair.a.radius);
}

Manifold collide_capsules(const ConvexPair& pair) {
  const Segment a = axis_segment(pair.a, pair.pose_a);
  const Segment b = axis_segment(pair.b, pair.pose_b);
  const float reach = pair.a.radius + pair.b.radius;
  const vec2 t = nearest_between(a, b);
  const vec3 offset = perpendicular_part(a, t.x, perpendicular_part(b, t.y, b.at(t.y) - a.at(t.x)));
  const float length = glm::length(offset);
  Manifold manifold{.distance = length - reach};
  if (length > 1e-4F * pair.scale()) {
    manifold.normal = offset / length;
  } else {
    const vec3 across = glm::cross(a.axis, b.axis);
    manifold.normal = length_squared(across) > 1e-10F ? glm::normalize(across) : perpendicular(a.axis);
  }
  if (manifold.distance >= pair.margin) return manifold;

  const ManifoldPoint deepest{a.at(t.x) + manifold.normal * (pair.a.radius + 0.5F * manifold.distance),
                              manifold.distance};
  std::array<std::optional<ManifoldPoint>, 2> ends;
  // Capsules within about 25° of parallel get a point at each end of their overlap, so that they do not rock.
  if (std::abs(glm::dot(a.axis, b.axis)) > 0.9F) {
    for (int end = 0; end < 2; ++end) {
      const vec3 centre = a.at(a.nearest(b.at(end == 0 ? -b.half : b.half)));
      ends[end] = ball_contact(centre, b.at(b.nearest(centre)), manifold.normal, pair.a.radius, reach);
    }
  }
  add_line_contact(manifold, deepest, ends, pair);
  return manifold;
}

}  // namespace mulli
