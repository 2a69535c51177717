// The distance between two convex shapes (Gilbert, Johnson and Keerthi 1988).
#include "collision/narrow_phase/minkowski.hpp"

namespace mulli {
namespace {

constexpr int kMostIterations = 48;

/// A point of a simplex, as weights of its vertices.
struct SimplexPoint {
  glm::dvec4 weights{0};
  dvec3 point{0};
};

bool contains_origin(const Simplex& simplex) {
  const auto volume = [&](int i, int j, int k) {
    const dvec3& first = simplex.vertices[i].point;
    return glm::dot(first, glm::cross(simplex.vertices[j].point - first, simplex.vertices[k].point - first));
  };
  const glm::dvec4 volumes(volume(1, 2, 3), volume(0, 3, 2), volume(0, 1, 3), volume(0, 2, 1));
  return glm::all(glm::greaterThan(volumes, glm::dvec4(0))) || glm::all(glm::lessThan(volumes, glm::dvec4(0)));
}

/// The point nearest the origin on the corner, edges and faces that have the newest vertex.
SimplexPoint nearest_on(const Simplex& simplex) {
  const int last = simplex.count - 1;
  const dvec3& newest = simplex.vertices[last].point;
  SimplexPoint best{.point = newest};
  best.weights[last] = 1;
  const auto consider = [&](const dvec3& point, int i, int j, const dvec3& weights) {
    if (glm::dot(point, point) >= glm::dot(best.point, best.point)) return;
    best = {.point = point};
    best.weights[j] = weights.z;
    best.weights[i] = weights.y;
    best.weights[last] = weights.x;
  };
  for (int i = 0; i < last; ++i) {
    const dvec3 edge = simplex.vertices[i].point - newest;
    const double along = -glm::dot(newest, edge);
    if (along > 0 && along < glm::dot(edge, edge)) {
      const double t = along / glm::dot(edge, edge);
      consider(newest + t * edge, i, i, {1 - t, t, 0});
    }
    for (int j = 0; j < i; ++j) {
      const dvec3 weights = origin_weights(newest, simplex.vertices[i].point, simplex.vertices[j].point);
      if (weights.x <= 0 || weights.y <= 0 || weights.z <= 0) continue;
      const dvec3 normal = glm::cross(edge, simplex.vertices[j].point - newest);
      consider(normal * (glm::dot(normal, newest) / glm::dot(normal, normal)), i, j,
               weights / (weights.x + weights.y + weights.z));
    }
  }
  return best;
}

/// Drops the vertices with no weight, and returns the weighted point on a.
dvec3 keep_used(Simplex& simplex, const glm::dvec4& weights) {
  dvec3 on_a(0);
  int kept = 0;
  for (int i = 0; i < simplex.count; ++i) {
    if (weights[i] <= 0) continue;
    on_a += weights[i] * simplex.vertices[i].on_a;
    simplex.vertices[kept++] = simplex.vertices[i];
  }
  simplex.count = kept;
  return on_a;
}

}  // namespace

Separation separate_convex(const ConvexPair& pair, const vec3& guess) {
  const MinkowskiDifference difference(pair, false);
  const double radii = double{core_radius(pair.a)} + core_radius(pair.b);
  const double tolerance = 1e-6 * pair.scale();
  Simplex simplex;
  dvec3 normal = glm::normalize(dvec3(guess));
  dvec3 best_normal = normal;
  dvec3 on_a(0);
  // The distance between the cores lies between these two.
  double best_gap = -kEndless;
  double nearest = kEndless;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const MinkowskiDifference::Vertex vertex = difference.lowest(normal);
    if (const double gap = glm::dot(vertex.point, normal); gap > best_gap) best_gap = gap, best_normal = normal;
    if (best_gap - radii >= pair.margin) return {vec3(best_normal), static_cast<float>(best_gap - radii)};
    if (nearest - best_gap <= tolerance) break;
    simplex.vertices[simplex.count++] = vertex;
    if (simplex.count == 4 && contains_origin(simplex)) break;
    const SimplexPoint closest = nearest_on(simplex);
    const double length = glm::length(closest.point);
    if (length >= nearest) break;
    on_a = keep_used(simplex, closest.weights);
    nearest = length;
    if (nearest <= tolerance) break;
    normal = closest.point / nearest;
  }
  if (best_gap <= 0) return expand_polytope(pair, simplex);
  const auto distance = static_cast<float>(best_gap - radii);
  const vec3 middle(on_a + best_normal * (core_radius(pair.a) + 0.5 * distance));
  return {vec3(best_normal), distance, ManifoldPoint{middle, distance}};
}

}  // namespace mulli
