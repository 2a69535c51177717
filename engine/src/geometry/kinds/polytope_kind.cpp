#include "geometry/kinds/polytope_kind.hpp"

#include "core/float4.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A face whose normal has a smaller cosine with the direction is nearly edge-on, and too steep to clip against.
constexpr float kEdgeOn = 0.2F;
/// Rounding can move the support vertex off a face only onto a neighbour that has at least this cosine with it.
constexpr float kNearlyCoplanar = 0.999F;

/// The square root makes the density uniform, since the triangle's width grows in proportion from its first corner.
SurfacePoint sample_triangle(const Convex& /*convex*/, const SurfacePiece& piece, Rng& rng) {
  const float out = std::sqrt(rng.unit());
  return {glm::mix(piece.corners[0], glm::mix(piece.corners[1], piece.corners[2], rng.unit()), out), piece.normal};
}

}  // namespace

Aabb bounds_of_points(std::span<const vec3> points, const Pose& pose) {
  const mat3 axes = glm::mat3_cast(pose.rotation);
  const std::array columns{to_lanes(axes[0]), to_lanes(axes[1]), to_lanes(axes[2])};
  Float4 lower = splat(kUnlimited);
  Float4 upper = -lower;
  for (const vec3& point : points) {
    const Float4 turned = columns[0] * point.x + columns[1] * point.y + columns[2] * point.z;
    lower = min4(lower, turned);
    upper = max4(upper, turned);
  }
  return {pose.position + from_lanes(lower), pose.position + from_lanes(upper)};
}

void PolytopeKind::clip_ray(const Convex& convex, RayClipper& ray) {
  const PolytopeView polytope(convex);
  for (const Polytope::Face& face : polytope.faces) {
    // A triangle's sides are moved out by more than its rounding error, so that no ray slips between two triangles.
    ray.clip_to_plane(face.normal, face.offset + (face.count == 2 ? 1e-5 * convex.outer_radius : 0));
  }
}

// The face whose normal is nearest the direction need not contain the support vertex. So this takes the edge at that
// vertex that is most nearly perpendicular to the direction, and the better of that edge's two faces. A face whose
// normal equals the direction, to within rounding, always wins.
void PolytopeKind::support_feature(const Convex& convex, const vec3& direction, Feature& feature) {
  const PolytopeView polytope(convex);
  const std::uint32_t tip = farthest(polytope.vertices, direction);
  const Polytope::Edge* flattest = polytope.edges.data();
  const Polytope::Face* face = polytope.faces.data();
  float least_slope = kUnlimited;
  float best_facing = 0;
  for (const std::uint32_t index : polytope.edges_at(tip)) {
    const Polytope::Edge& edge = polytope.edges[index];
    const vec3 along = polytope.vertices[edge.to] - polytope.vertices[edge.from];
    const float slope = square(glm::dot(along, direction)) / length_squared(along);
    if (slope > least_slope) continue;
    for (const std::uint32_t side : {edge.left, edge.right}) {
      const float facing = polytope.faces[side].count > 2 ? glm::dot(polytope.faces[side].normal, direction) : -2;
      if (slope == least_slope && facing <= best_facing) continue;
      least_slope = slope;
      best_facing = facing;
      flattest = &edge;
      face = &polytope.faces[side];
    }
  }
  feature.edge = glm::normalize(polytope.vertices[flattest->to] - polytope.vertices[flattest->from]);
  const auto is_exact = [&](const Polytope::Face& other) {
    return other.count > 2 && length_squared(other.normal - direction) < 1e-11F;
  };
  if (best_facing > kNearlyCoplanar && !is_exact(*face)) {
    if (const auto exact = std::ranges::find_if(polytope.faces, is_exact); exact != polytope.faces.end())
      face = &*exact;
  }
  if (best_facing < kEdgeOn)
    return feature.set_segment(polytope.vertices[flattest->from], polytope.vertices[flattest->to]);
  feature.normal = face->normal;
  feature.centre = face->normal * face->offset;
  feature.count = glm::min(static_cast<int>(face->count), kMostCorners);
  for (int i = 0; i < feature.count; ++i) feature.corners[i] = polytope.corner(*face, i * face->count / feature.count);
}

std::vector<SurfacePiece> PolytopeKind::surface_pieces(const Convex& convex) {
  const PolytopeView polytope(convex);
  std::vector<SurfacePiece> pieces;
  for (const Polytope::Face& face : polytope.faces) {
    for (std::uint32_t i = 2; i < face.count; ++i) {
      const std::array corners{polytope.corner(face, 0), polytope.corner(face, i - 1), polytope.corner(face, i)};
      const float area = glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
      pieces.push_back({area, sample_triangle, corners, face.normal});
    }
  }
  return pieces;
}

CandidateAxes PolytopeKind::candidate_axes(const Convex& convex) {
  const PolytopeView polytope(convex);
  CandidateAxes axes;
  for (const Polytope::Face& face : polytope.faces) axes.faces.push_back(face.normal);
  for (const Polytope::Edge& edge : polytope.edges)
    axes.edges.push_back(glm::normalize(polytope.vertices[edge.to] - polytope.vertices[edge.from]));
  return axes;
}

}  // namespace mulli
