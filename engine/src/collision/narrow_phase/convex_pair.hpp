#pragma once

#include "collision/narrow_phase/collide.hpp"
#include "geometry/segment.hpp"

#include <optional>

namespace mulli {

/// Two solids to be tested, in the order that the routine for their types takes them.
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
  /// The same for lengths along a surface, which carry the rounding of the larger solid too, m.
  [[nodiscard]] float side_slack() const { return slack() + 1e-6F * glm::max(a.outer_radius, b.outer_radius); }
  /// The gap between the two solids' extents along a unit vector from a to b, m.
  [[nodiscard]] float gap_along(const vec3& normal) const;
};

/// The separating axis test costs the product of the numbers of edges, so a hull with more goes to GJK.
inline constexpr std::size_t kMostSatEdges = 96;

enum AxisKind : std::uint16_t { kNoAxis, kFaceOfA, kFaceOfB, kEdges };

/// How two solids lie, before their contact points are found.
struct Separation {
  vec3 normal{0, 1, 0};  ///< from a to b
  float distance = 0;    ///< the gap along the normal, m
  std::optional<ManifoldPoint> deepest;
};

/// A solid that lies level with a box's face, to within this fraction of the scale, only grazes the box's sides and
/// edges. Thus a body that has sunk a little into one tile does not trip on the next.
inline constexpr float kGraze = 0.01F;

/// Applies kGraze to a pair with a box, which is `b` if that is one. `gaps` are along the box's axes, m; `normal` is
/// the manifold's, in those axes.
void smooth_seams(const ConvexPair& pair, const vec3& gaps, const vec3& normal, Manifold& manifold);

/// How far the foremost line of a round solid moves when the direction turns from one outward unit vector to
/// another, m. A contact has to move with it, or a rolling solid's spin would seem to close the gap.
vec3 roll_between(const Convex& convex, const Pose& pose, const vec3& from, const vec3& to);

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
                      const std::array<std::optional<ManifoldPoint>, 2>& ends, const ConvexPair& pair);

Manifold collide_spheres(const ConvexPair& pair);
Manifold collide_sphere_capsule(const ConvexPair& pair);
Manifold collide_sphere_box(const ConvexPair& pair);
Manifold collide_sphere_solid(const ConvexPair& pair);
Manifold collide_capsules(const ConvexPair& pair);
Manifold collide_capsule_box(const ConvexPair& pair);
/// `a` is the larger.
Manifold collide_boxes(const ConvexPair& pair, AxisCache& cache);
/// `b` is the triangle.
Manifold collide_triangle(const ConvexPair& pair, AxisCache& cache);

/// The best axis for any pair, or one that separates it by more than the margin.
Separation separate(const ConvexPair& pair, AxisCache& cache);
/// By the separating axis test. Faces win over edges, and a's over b's, unless they lose by the slack.
Separation separate_polytopes(const ConvexPair& pair, AxisCache& cache);
/// By GJK and EPA, starting from a guess at the normal. Gives the deepest point whenever it is under the margin.
Separation separate_convex(const ConvexPair& pair, const vec3& guess);

/// Clips the faces, rims or lines that two solids turn to each other.
Manifold clip_features(const ConvexPair& pair, const Separation& separation);
/// The same for a separation that `separate` gave, making sure that solids in overlap get their deepest point.
Manifold find_points(const ConvexPair& pair, const Separation& separation);

/// Infinite when there are no points, m.
inline float least_separation(const Manifold& manifold) {
  float least = kUnlimited;
  for (int i = 0; i < manifold.count; ++i) least = glm::min(least, manifold.points[i].separation);
  return least;
}

}  // namespace mulli
