// A convex shape against one triangle of a mesh. The triangle alone has edges and corners that are internal to the
// mesh, so a normal is accepted only if the mesh as a whole could give it. That prevents ghost collisions.
#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/polytope.hpp"
#include "geometry/triangle_mesh.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// An edge counts as perpendicular to a normal when the sine of its angle to that plane is under this.
constexpr float kPerpendicular = 1e-3F;
/// A shape that is through a face by less than this fraction of the scale rests on it, and has not passed through.
constexpr float kRestingDepth = 0.25F;

/// The sine of the steepest slope of the mesh along `outward`, from the triangle's support edge or vertex. If it is
/// positive, `outward` is not in that feature's normal cone.
float neighbour_slope(const Triangle& triangle, const vec3& outward, float tolerance) {
  const std::uint32_t tip = farthest(triangle.vertices, outward);
  for (const std::uint32_t edge : {(tip + 2) % 3, tip}) {
    const vec3 along = glm::cross(triangle.normal, triangle.edge_normals[edge]);
    if (std::abs(glm::dot(along, outward)) < tolerance)
      return triangle.mesh->steepest_from_edge(triangle, edge, outward);
  }
  return triangle.mesh->steepest_from_corner(triangle, tip, outward);
}

/// How far the shape's centre is beyond a neighbour's plane toward the triangle, m.
float centre_past(const ConvexPair& pair, const CreasePlane& crease) {
  return glm::dot(pair.pose_a.position - pair.pose_b.position, pair.pose_b.rotation * crease.normal) - crease.offset;
}

/// How far the shape extends beyond a neighbour's plane toward the triangle, m.
float extent_past(const ConvexPair& pair, const CreasePlane& crease) {
  const vec3 for_a = glm::conjugate(pair.pose_a.rotation) * (pair.pose_b.rotation * crease.normal);
  return centre_past(pair, crease) + glm::dot(support(pair.a, for_a), for_a);
}

/// Whether the shape is on the far side of a neighbour and has only sunk into it. A box on a mesh table must not
/// collide with the sides of the table from within.
bool is_behind_crease(const ConvexPair& pair, bool in_front) {
  const std::span<const CreasePlane> creases = pair.b.triangle->mesh->creases(*pair.b.triangle);
  return std::any_of(creases.begin(), creases.end(), [&](const CreasePlane& crease) {
    return crease.in_front == in_front && extent_past(pair, crease) < kRestingDepth * pair.scale();
  });
}

/// Whether a neighbour offers a shorter way out than a push of `depth`.
bool has_nearer_crease(const ConvexPair& pair, float depth) {
  const std::span<const CreasePlane> creases = pair.b.triangle->mesh->creases(*pair.b.triangle);
  return std::any_of(creases.begin(), creases.end(),
                     [&](const CreasePlane& crease) { return extent_past(pair, crease) < depth; });
}

/// Whether the shape is in a corner that the triangle makes with a neighbour. A flat shape on a floor that has run into
/// a wall is nearest to leaving that wall downward, but the floor will push it up.
bool is_in_corner(const ConvexPair& pair, bool in_front) {
  const std::span<const CreasePlane> creases = pair.b.triangle->mesh->creases(*pair.b.triangle);
  return std::ranges::count(creases, in_front, &CreasePlane::in_front) > 0 &&
         std::ranges::all_of(creases, [&](const CreasePlane& crease) { return centre_past(pair, crease) > 0; });
}

Separation separate_sphere(const ConvexPair& pair) {
  const Manifold manifold = collide_sphere_convex(pair);
  return {manifold.normal, manifold.distance, manifold.points[0]};
}

}  // namespace

Manifold collide_triangle(const ConvexPair& pair, AxisCache& cache) {
  const Separation separation = pair.a.type == ConvexType::Sphere ? separate_sphere(pair) : separate(pair, cache);
  const Manifold empty{.normal = separation.normal, .distance = separation.distance};
  if (separation.distance >= pair.margin) return empty;

  const Triangle& triangle = *pair.b.triangle;
  const vec3 outward = glm::conjugate(pair.pose_b.rotation) * -separation.normal;
  const float facing = glm::dot(outward, triangle.normal);
  const float tilt = glm::length(glm::cross(outward, triangle.normal));
  const float slope =
      tilt < 0.1F * kPerpendicular ? -1 : neighbour_slope(triangle, outward, glm::min(kPerpendicular, 0.1F * tilt));
  const bool near_face_normal = std::abs(facing) > 0.7F;
  const bool in_front =
      (near_face_normal ? facing : glm::dot(pair.pose_b.to_local(pair.pose_a.position), triangle.normal)) > 0;
  if (slope <= 0.05F * kPerpendicular) {
    if (near_face_normal && is_behind_crease(pair, in_front)) return empty;
    if (pair.a.type != ConvexType::Sphere) return find_points(pair, separation);
    return {separation.normal, separation.distance, 1, {*separation.deepest}};
  }

  // The normal points into a neighbour. The face's normal is used instead if it is within 45°, or if the neighbour's
  // slope is 30° or more, as when the mesh runs on through the shape. Outside a corner, any other contact is the
  // neighbour's.
  const bool cornered = separation.distance < 0 && is_in_corner(pair, in_front);
  if (!near_face_normal && slope < 0.5F && !cornered) return empty;
  const vec3 normal = pair.pose_b.rotation * (in_front ? -triangle.normal : triangle.normal);
  const Manifold manifold = clip_features(pair, {normal, pair.gap_along(normal)});
  const float depth = glm::max(-least_separation(manifold), kRestingDepth * pair.scale());
  return manifold.count > 0 && (cornered || !has_nearer_crease(pair, depth)) ? manifold : empty;
}

}  // namespace mulli
