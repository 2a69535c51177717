// A solid against one triangle of a mesh. The triangle alone has edges and corners that the mesh does not, so a
// normal counts only if the mesh as a whole could give it.
#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/support.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A direction is level when its sine is under this.
constexpr float kLevel = 1e-3F;
/// A solid that is through a face by less than this fraction of the scale has only sunk into it.
constexpr float kSunk = 0.25F;

/// The steepest that the mesh rises along `outward`, as a sine, from the triangle's foremost edge or vertex.
float rise_around(const Triangle& triangle, const vec3& outward, float level) {
  const std::uint32_t tip = farthest(triangle.vertices, outward);
  std::span<const vec3> directions = triangle.spokes[tip];
  for (const std::uint32_t edge : {tip, (tip + 2) % 3}) {
    const vec3 along = glm::cross(triangle.normal, triangle.sides[edge]);
    if (std::abs(glm::dot(along, outward)) < level) directions = triangle.wings[edge];
  }
  float rise = -1;
  for (const vec3& direction : directions) rise = glm::max(rise, glm::dot(direction, outward));
  return rise;
}

/// How far the solid reaches in front of a wall, m.
float reach_past(const ConvexPair& pair, const Wall& wall) {
  const vec3 normal = pair.pose_b.rotation * wall.normal;
  const vec3 for_a = glm::conjugate(pair.pose_a.rotation) * normal;
  return glm::dot(pair.pose_a.position - pair.pose_b.position, normal) - wall.offset +
         glm::dot(support(pair.a, for_a), for_a);
}

/// Whether the solid is on the far side of a neighbour and has only sunk through it: a box on a table must not meet
/// the table's sides from within.
bool is_behind_wall(const ConvexPair& pair, bool in_front) {
  const std::span<const Wall> walls = pair.b.triangle->walls;
  return std::any_of(walls.begin(), walls.end(), [&](const Wall& wall) {
    return wall.in_front == in_front && reach_past(pair, wall) < kSunk * pair.scale();
  });
}

/// Whether a neighbour offers a shorter way out than a push of `depth`.
bool has_nearer_wall(const ConvexPair& pair, float depth) {
  const std::span<const Wall> walls = pair.b.triangle->walls;
  return std::any_of(walls.begin(), walls.end(), [&](const Wall& wall) { return reach_past(pair, wall) < depth; });
}

Separation separate_sphere(const ConvexPair& pair) {
  const Manifold manifold = collide_sphere_solid(pair);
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
  const float rise = tilt < 0.1F * kLevel ? -1 : rise_around(triangle, outward, glm::min(kLevel, 0.1F * tilt));
  const bool square_on = std::abs(facing) > 0.7F;
  const bool in_front =
      (square_on ? facing : glm::dot(pair.pose_b.to_local(pair.pose_a.position), triangle.normal)) > 0;
  if (rise <= 0.05F * kLevel) {
    if (square_on && is_behind_wall(pair, in_front)) return empty;
    if (pair.a.type != ConvexType::Sphere) return find_points(pair, separation);
    return {separation.normal, separation.distance, 1, {*separation.deepest}};
  }

  // The mesh is in the way of this normal. Push along the face if that is near the same thing, or if the mesh runs
  // on through the solid; otherwise the contact belongs to a neighbour.
  if (!square_on && rise < 0.5F) return empty;
  const vec3 normal = pair.pose_b.rotation * (in_front ? -triangle.normal : triangle.normal);
  const Manifold manifold = clip_features(pair, {normal, pair.gap_along(normal)});
  const float depth = glm::max(-least_separation(manifold), kSunk * pair.scale());
  return manifold.count > 0 && !has_nearer_wall(pair, depth) ? manifold : empty;
}

}  // namespace mulli
