#pragma once

#include "collision/narrow_phase/collide.hpp"
#include "geometry/segment.hpp"

#include <optional>

namespace mulli {

/// Two convex shapes to be tested, in the order that the routine for their types expects.
struct ConvexPair {
  const Convex& a;
  const Pose& pose_a;
  const Convex& b;
  const Pose& pose_b;
  float margin;  ///< m

  /// The length that every tolerance is a fraction of: the smaller inner radius. A triangle has none. m
  [[nodiscard]] float scale() const {
    const float least = glm::min(a.inner_radius, b.inner_radius);
    return least > 0 ? least : glm::max(a.inner_radius, b.inner_radius);
  }
  /// Separations that differ by less than this count as equal, m.
  [[nodiscard]] float slack() const { return 0.002F * scale(); }
  /// The same tolerance for lengths along a surface, which also carry the rounding error of the larger shape, m.
  [[nodiscard]] float side_slack() const { return slack() + 1e-6F * glm::max(a.outer_radius, b.outer_radius); }
  /// The gap between the two shapes' extents along a unit vector from a to b, m.
  [[nodiscard]] float gap_along(const vec3& normal) const;
};

/// The separating axis test costs the product of the numbers of edges, so a hull with more goes to GJK.
inline constexpr std::size_t kMostSatEdges = 96;

/// An overlap up to this share of the scale is too shallow to be left more easily through the far side.
inline constexpr float kShallowOverlap = 0.25F;

enum AxisKind : std::uint16_t { kNoAxis, kFaceOfA, kFaceOfB, kEdges };

/// The separating axis or axis of least penetration of two shapes, from which their contact points are then found.
struct Separation {
  vec3 normal{0, 1, 0};  ///< from a to b
  float distance = 0;    ///< the gap along the normal, m
  std::optional<ManifoldPoint> deepest;
};

/// A shape whose extent is flush with a box's face, to within this fraction of the scale, gets no contact with the
/// box's adjacent sides. So a body that has sunk a little into one floor tile has no ghost collision with the next.
inline constexpr float kFlushTolerance = 0.01F;

/// Applies kFlushTolerance to a pair with a box, which is `b` if that is one: it drops a contact with a side, and turns
/// one with an edge to the face's normal. `gaps` are along the box's axes, m; `normal` is the manifold's, in those
/// axes.
void smooth_seams(const ConvexPair& pair, const vec3& gaps, const vec3& normal, Manifold& manifold);

/// How far the support point of a curved shape moves when the direction turns from one outward unit vector to another,
/// m. A contact has to move with it, or a rolling shape's spin would seem to close the gap.
inline vec3 roll_between(const Convex& convex, const Pose& pose, const vec3& from, const vec3& to) {
  return kind_of(convex).roll(convex, pose, from, to);
}

/// The contact along `normal` of a ball of radius `reach` about `centre` with a point, or nothing if the point is more
/// than 0.3 of that radius off to the side. The first shape's own radius is `radius`, and the rest of `reach` is the
/// other's.
std::optional<ManifoldPoint> ball_contact(const vec3& centre, const vec3& point, const vec3& normal, float radius,
                                          float reach);

/// Fills a capsule's manifold from its deepest point and the ends of the interval of its axis that faces the other
/// shape.
void add_line_contact(Manifold& manifold, const ManifoldPoint& deepest,
                      const std::array<std::optional<ManifoldPoint>, 2>& ends, const ConvexPair& pair);

Manifold collide_spheres(const ConvexPair& pair);
Manifold collide_sphere_capsule(const ConvexPair& pair);
Manifold collide_sphere_box(const ConvexPair& pair);
Manifold collide_sphere_convex(const ConvexPair& pair);
Manifold collide_capsules(const ConvexPair& pair);
Manifold collide_capsule_box(const ConvexPair& pair);
/// `a` is the larger.
Manifold collide_boxes(const ConvexPair& pair, AxisCache& cache);
/// `b` is the triangle.
Manifold collide_triangle(const ConvexPair& pair, AxisCache& cache);

/// Finds the axis of greatest separation for any pair, or stops at one that separates it by more than the margin.
Separation separate(const ConvexPair& pair, AxisCache& cache);
/// Uses the separating axis test. Faces win over edges, and a's over b's, unless they lose by the slack.
Separation separate_polytopes(const ConvexPair& pair, AxisCache& cache);
/// Tries the ways in which two cylinders can meet. A result under the margin with no deepest point is only a guess.
Separation separate_cylinders(const ConvexPair& pair);
/// Uses GJK and EPA, starting from a guess at the normal. It gives the deepest point whenever that is under the margin.
Separation separate_convex(const ConvexPair& pair, const vec3& guess);

/// Finds contact points by clipping the two shapes' support features against each other.
Manifold clip_features(const ConvexPair& pair, const Separation& separation);
/// As `clip_features`, for a result of `separate`. Shapes that overlap are sure to get their deepest point.
Manifold find_points(const ConvexPair& pair, const Separation& separation);

/// The smallest separation of the points, or infinity when there are none, m.
inline float least_separation(const Manifold& manifold) {
  float least = kUnlimited;
  for (int i = 0; i < manifold.count; ++i) least = glm::min(least, manifold.points[i].separation);
  return least;
}

}  // namespace mulli
