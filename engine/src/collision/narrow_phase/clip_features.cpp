// Contact points for any pair: the two shapes' support features are projected along the normal and clipped.
#include "collision/narrow_phase/convex_pair.hpp"
#include "collision/narrow_phase/manifold_reduction.hpp"
#include "geometry/feature.hpp"

namespace mulli {
namespace {

using Points = ClippedPolygon<2 * kMostCorners + 8>;

/// An oblique projection along a direction onto the plane of a flat feature, the reference. It maps a point to two
/// coordinates across the direction and its distance from the plane along it.
class Projection {
 public:
  Projection(const Feature& reference, const vec3& direction, const quat& rotation)
      : reference_(reference), direction_(direction) {
    // The axes turn with the shape, so the choice of points does not depend on how the pair as a whole is oriented.
    const vec3 own_x = rotation * vec3(1, 0, 0);
    const vec3 seed = std::abs(glm::dot(own_x, direction)) < 0.8F ? own_x : rotation * vec3(0, 0, 1);
    v_ = glm::normalize(glm::cross(direction, seed));
    u_ = glm::cross(v_, direction);
    gradient_ = reference.normal / glm::dot(reference.normal, direction);
    base_ = glm::dot(gradient_, reference.centre);
  }

  [[nodiscard]] const Feature& reference() const { return reference_; }
  [[nodiscard]] const vec3& direction() const { return direction_; }
  [[nodiscard]] vec2 across(const vec3& point) const { return {glm::dot(u_, point), glm::dot(v_, point)}; }
  /// How far ahead of the reference's plane a point is, m.
  [[nodiscard]] float height(const vec3& point) const { return glm::dot(gradient_, point) - base_; }
  [[nodiscard]] vec3 project(const vec3& point) const { return {across(point), height(point)}; }
  /// The inverse of `project`, but to midway between the point and the plane.
  [[nodiscard]] vec3 midway(const vec3& projected) const {
    const vec3 flat = projected.x * u_ + projected.y * v_;
    return flat + direction_ * (0.5F * projected.z - height(flat));
  }

 private:
  const Feature& reference_;
  vec3 direction_;
  vec3 u_;
  vec3 v_;
  vec3 gradient_;
  float base_;
};

/// Calls `visit(side, limit)` for each edge of a polygon, whose inside has side·(x, y) ≤ limit.
template <class Visit>
void for_each_side(const Projection& projection, const Feature& polygon, const Visit& visit) {
  const float turn = glm::dot(polygon.normal, projection.direction()) > 0 ? 1 : -1;
  for (int from = polygon.count - 1, to = 0; to < polygon.count; from = to++) {
    const vec2 edge = projection.across(polygon.corners[to] - polygon.corners[from]);
    const float length = glm::length(edge);
    if (length < 1e-18F) continue;
    const vec2 side = vec2(edge.y, -edge.x) * (turn / length);
    visit(side, glm::dot(side, projection.across(polygon.corners[to])));
  }
}

void clip_to_polygon(const Projection& projection, const Feature& other, float slack, Points& points) {
  for (int i = 0; i < other.count; ++i) points.add(projection.project(other.corners[i]));
  for_each_side(projection, projection.reference(),
                [&](const vec2& side, float limit) { clip(points, side, limit, slack); });
}

/// Adds the corners of a feature that lie over the disc, and the places where its edges cross the rim.
void add_edges_over_disc(const Projection& projection, const Feature& other, float slack, Points& points) {
  const Feature& disc = projection.reference();
  const auto on_disc = [&](const vec3& p) { return p - projection.direction() * projection.height(p) - disc.centre; };
  for (int from = other.count - 1, to = 0; to < other.count; from = to++) {
    const vec3 start = on_disc(other.corners[from]);
    const vec3 end = on_disc(other.corners[to]);
    const bool start_inside = length_squared(start) <= square(disc.radius + slack);
    const bool end_inside = length_squared(end) <= square(disc.radius + slack);
    if (end_inside) points.add(projection.project(other.corners[to]));
    const vec3 edge = end - start;
    if ((start_inside && end_inside) || (other.count == 2 && to == 0) || length_squared(edge) < square(slack)) continue;
    const float middle = -glm::dot(start, edge) / length_squared(edge);
    const float chord_squared = square(disc.radius) - length_squared(start + middle * edge);
    if (chord_squared <= 0) continue;
    const float half = std::sqrt(chord_squared / length_squared(edge));
    for (const float t : {start_inside ? -1 : middle - half, end_inside ? -1 : middle + half}) {
      if (t > 0 && t < 1)
        points.add(projection.project(other.corners[from] + t * (other.corners[to] - other.corners[from])));
    }
  }
}

/// Adds the points of the disc's rim that lie under a flat feature.
void add_rim_under(const Projection& projection, const Feature& other, Points& points) {
  const Feature& disc = projection.reference();
  unsigned outside = 0;
  for_each_side(projection, other, [&](const vec2& side, float limit) {
    for (int i = 0; i < disc.count; ++i)
      outside |= glm::dot(side, projection.across(disc.corners[i])) > limit ? 1U << i : 0;
  });
  for (int i = 0; i < disc.count; ++i) {
    if ((outside >> i & 1) != 0) continue;
    points.add({projection.across(disc.corners[i]), glm::dot(other.centre - disc.corners[i], other.normal) /
                                                        glm::dot(projection.direction(), other.normal)});
  }
}

/// Clips two segments. They touch in more than a point only if they are within about 25° of parallel.
void clip_lines(const ConvexPair& pair, const Feature& a, const Feature& b, Manifold& manifold) {
  if (a.count < 2 || b.count < 2 || std::abs(glm::dot(a.edge, b.edge)) < 0.9F) return;
  const auto segment = [](const Feature& line) {
    const vec3 half = 0.5F * (line.corners[1] - line.corners[0]);
    return Segment{line.corners[0] + half, line.edge, glm::length(half)};
  };
  for (int end = 0; end < 2; ++end) {
    const vec3 on_a = segment(a).at(segment(a).nearest(b.corners[end]));
    const vec3 offset = segment(b).at(segment(b).nearest(on_a)) - on_a;
    const ManifoldPoint point{on_a + 0.5F * offset, glm::dot(offset, manifold.normal)};
    const float near_squared = square(0.1F * pair.scale());
    if (point.separation >= pair.margin || length_squared(offset - point.separation * manifold.normal) > near_squared)
      continue;
    if (manifold.count == 0 || length_squared(point.position - manifold.points[0].position) > near_squared) {
      manifold.points[manifold.count++] = point;
    }
  }
}

/// A disc is exact only as the reference. Of two polygons, the one that faces the normal is safer to project on.
bool first_is_reference(const Feature& a, const Feature& b, const vec3& normal) {
  if (a.radius > 0 || b.radius > 0) return a.radius >= b.radius;
  return glm::dot(a.normal, normal) >= -glm::dot(b.normal, normal) - 0.01F && a.flat();
}

/// Adds the deepest point if clipping has missed it, as it can at a rim or a face of very many corners.
void include(Manifold& manifold, const ManifoldPoint& deepest, const ConvexPair& pair) {
  if (deepest.separation >= pair.margin || least_separation(manifold) < deepest.separation + 2 * pair.slack()) return;
  int nearest = 0;
  float least = kUnlimited;
  for (int i = 0; i < manifold.count; ++i) {
    const float apart = glm::distance(manifold.points[i].position, deepest.position);
    if (apart < least) nearest = i, least = apart;
  }
  manifold.points[manifold.count == 4 || least < 0.1F * pair.scale() ? nearest : manifold.count++] = deepest;
}

}  // namespace

Manifold clip_features(const ConvexPair& pair, const Separation& separation) {
  const vec3& normal = separation.normal;
  Manifold manifold{.normal = normal, .distance = separation.distance};
  if (separation.distance >= pair.margin) return manifold;
  Feature a = find_feature(pair.a, pair.pose_a, normal);
  Feature b = find_feature(pair.b, pair.pose_b, -normal);
  if (a.radius > 0) sample_rim(a, b.flat() ? -b.normal : normal, pair.pose_a.rotation * vec3(1, 0, 0), pair.slack());
  if (b.radius > 0) sample_rim(b, a.flat() ? -a.normal : -normal, pair.pose_b.rotation * vec3(1, 0, 0), pair.slack());

  if (a.flat() || b.flat()) {
    const bool first = first_is_reference(a, b, normal);
    const Projection projection =
        first ? Projection(a, normal, pair.pose_a.rotation) : Projection(b, -normal, pair.pose_b.rotation);
    const Feature& other = first ? b : a;
    Points points;
    if (projection.reference().radius > 0) {
      add_edges_over_disc(projection, other, pair.side_slack(), points);
      if (other.flat()) add_rim_under(projection, other, points);
    } else {
      clip_to_polygon(projection, other, pair.side_slack(), points);
    }
    manifold.count = choose_points(points.points.data(), points.count, pair.margin, pair.slack());
    for (int i = 0; i < manifold.count; ++i) {
      // The tolerance at the side of a steep face could otherwise make a point deeper than the shapes are.
      manifold.points[i] = {projection.midway(points.points[i]), glm::max(points.points[i].z, separation.distance)};
    }
  } else {
    clip_lines(pair, a, b, manifold);
  }
  if (separation.deepest) include(manifold, *separation.deepest, pair);
  return manifold;
}

Manifold find_points(const ConvexPair& pair, const Separation& separation) {
  Manifold manifold = clip_features(pair, separation);
  // Among faces that are almost coplanar, the one with the support vertex can lie beside the contact.
  if (separation.distance < 0 && !separation.deepest &&
      least_separation(manifold) > separation.distance + 4 * pair.slack()) {
    if (const auto deepest = separate_convex(pair, separation.normal).deepest) include(manifold, *deepest, pair);
  }
  return manifold;
}

}  // namespace mulli
