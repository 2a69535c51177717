// Chooses the method for a pair's normal, and makes the normal exact where a curved surface meets a face or an edge.
#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/feature.hpp"
#include "geometry/polytope.hpp"
#include "geometry/triangle.hpp"

#include <algorithm>

namespace mulli {
namespace {

vec3 rotated_support(const Convex& convex, const Pose& pose, const vec3& direction) {
  return pose.rotation * support(convex, glm::conjugate(pose.rotation) * direction);
}

bool has_few_edges(const Convex& convex) {
  return is_polytope(convex) && (convex.type != ConvexType::Hull || convex.hull->edges.size() <= kMostSatEdges);
}

/// Tries the normal of the larger shape's surface nearest the smaller one's centre. If the smaller one's support point
/// is as far from that surface as the gap is wide, no axis can do better, and the result has its deepest point.
Separation face_from_larger(const ConvexPair& pair) {
  const bool a_larger = pair.a.outer_radius >= pair.b.outer_radius;
  const Convex& large = a_larger ? pair.a : pair.b;
  const Pose& large_pose = a_larger ? pair.pose_a : pair.pose_b;
  const Pose& small_pose = a_larger ? pair.pose_b : pair.pose_a;
  const Convex& small = a_larger ? pair.b : pair.a;
  const vec3 outward = large_pose.rotation * distance_to(large, large_pose.to_local(small_pose.position)).normal;
  Separation separation{a_larger ? outward : -outward};
  separation.distance = pair.gap_along(separation.normal);
  if (separation.distance >= pair.margin) return separation;
  const vec3 tip = small_pose.position + rotated_support(small, small_pose, -outward);
  const SurfaceDistance surface = distance_to(large, large_pose.to_local(tip));
  if (surface.distance < separation.distance + 0.1F * pair.slack() &&
      length_squared(large_pose.rotation * surface.normal - outward) < 1e-10F) {
    separation.deepest = {tip - outward * (0.5F * separation.distance), separation.distance};
  }
  return separation;
}

/// Tries the normal of the triangle b, as `face_from_larger` does, and then the side that a's support point is beyond.
Separation face_of_triangle(const ConvexPair& pair) {
  const Triangle& triangle = *pair.b.triangle;
  const float side = glm::dot(pair.pose_b.to_local(pair.pose_a.position), triangle.normal);
  const vec3 normal = pair.pose_b.rotation * (side > 0 ? -triangle.normal : triangle.normal);
  const vec3 tip = pair.pose_a.position + rotated_support(pair.a, pair.pose_a, normal);
  const float gap = glm::dot(pair.pose_b.position - tip, normal);
  if (gap >= pair.margin) return {normal, gap};
  const vec3 local = pair.pose_b.to_local(tip);
  const auto height = [&](int edge) { return glm::dot(local - triangle.vertices[edge], triangle.edge_normals[edge]); };
  const int edge = std::ranges::max({0, 1, 2}, {}, height);
  if (height(edge) <= glm::min(gap, 0.0F) && gap > -kShallowOverlap * pair.scale())
    return {normal, gap, ManifoldPoint{tip + normal * (0.5F * gap), gap}};
  const vec3 inward = pair.pose_b.rotation * -triangle.edge_normals[edge];
  const float side_gap = pair.gap_along(inward);
  return side_gap > gap ? Separation{inward, side_gap} : Separation{normal, gap};
}

Separation try_closed_forms(const ConvexPair& pair) {
  if (pair.b.type == ConvexType::Triangle) return face_of_triangle(pair);
  if (pair.a.type == ConvexType::Cylinder && pair.b.type == ConvexType::Cylinder) return separate_cylinders(pair);
  return face_from_larger(pair);
}

/// GJK and EPA only approximate the normal of a curved surface, and a wheel would feel the error as bumps. So this
/// prefers an exact axis: a face's normal, or the cross product of two edges. One within 6° may lose by the slack, and
/// one within 11° must do as well.
void make_exact(const ConvexPair& pair, Separation& separation) {
  const vec3 rough = separation.normal;
  const Feature a = find_feature(pair.a, pair.pose_a, rough);
  const Feature b = find_feature(pair.b, pair.pose_b, -rough);
  const auto accept = [&](const vec3& direction, float slack) {
    if (length_squared(direction) < 1e-12F) return false;
    const vec3 normal = glm::normalize(glm::dot(direction, rough) < 0 ? -direction : direction);
    const float cosine = glm::dot(normal, rough);
    if (cosine < 0.98F) return false;
    const float gap = pair.gap_along(normal);
    if (gap < separation.distance - (cosine > 0.995F ? slack : 0)) return false;
    separation.normal = normal;
    separation.distance = gap;
    if (a.flat()) separation.deepest->position += roll_between(pair.b, pair.pose_b, -rough, -normal);
    if (b.flat()) separation.deepest->position += roll_between(pair.a, pair.pose_a, rough, normal);
    separation.deepest->separation = glm::max(separation.deepest->separation, gap);
    return true;
  };
  const bool a_first = pair.a.outer_radius >= pair.b.outer_radius && pair.b.type != ConvexType::Triangle;
  if (accept(a_first ? a.normal : b.normal, pair.slack()) || accept(a_first ? b.normal : a.normal, pair.slack()))
    return;
  const vec3 between = (pair.pose_b.position - pair.pose_a.position) / pair.scale();
  if (!is_polytope(pair.a) && !is_polytope(pair.b) &&
      accept(glm::cross(a.edge, glm::cross(between, a.edge)), 0.01F * pair.slack())) {
    return;
  }
  accept(glm::cross(a.edge, b.edge), 0.01F * pair.slack());
}

}  // namespace

float ConvexPair::gap_along(const vec3& normal) const {
  // Each term is projected alone, since adding a large shape's corner to a small one's would round the small one away.
  const vec3 for_a = glm::conjugate(pose_a.rotation) * normal;
  const vec3 for_b = glm::conjugate(pose_b.rotation) * -normal;
  return glm::dot(pose_b.position - pose_a.position, normal) - glm::dot(support(a, for_a), for_a) -
         glm::dot(support(b, for_b), for_b);
}

Separation separate(const ConvexPair& pair, AxisCache& cache) {
  if (has_few_edges(pair.a) && has_few_edges(pair.b)) {
    if (pair.b.type != ConvexType::Triangle && pair.a.outer_radius >= pair.b.outer_radius) {
      return separate_polytopes(pair, cache);
    }
    Separation separation = separate_polytopes({pair.b, pair.pose_b, pair.a, pair.pose_a, pair.margin}, cache);
    separation.normal = -separation.normal;
    return separation;
  }
  Separation separation = try_closed_forms(pair);
  if (separation.deepest || separation.distance >= pair.margin) return separation;
  separation = separate_convex(pair, separation.normal);
  if (separation.distance < pair.margin) make_exact(pair, separation);
  return separation;
}

}  // namespace mulli
