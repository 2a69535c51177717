#include "geometry/polytope.hpp"

namespace mulli {
namespace {

float height_over(const Polytope::Face& face, const vec3& point) { return glm::dot(face.normal, point) - face.offset; }

/// Whether a point projects into a face.
bool lies_over(const Polytope& polytope, const Polytope::Face& face, const vec3& point) {
  for (std::uint32_t from = face.count - 1, to = 0; to < face.count; from = to++) {
    const vec3& start = polytope.corner(face, from);
    if (glm::dot(glm::cross(polytope.corner(face, to) - start, point - start), face.normal) < 0) return false;
  }
  return face.count > 2;
}

}  // namespace

SurfaceDistance distance_to(const Polytope& polytope, const vec3& point) {
  const Polytope::Face* highest = polytope.faces.data();
  float height = -kUnlimited;
  for (const Polytope::Face& face : polytope.faces) {
    if (const float over = height_over(face, point); over > height) highest = &face, height = over;
  }
  if (height <= 0 || lies_over(polytope, *highest, point)) return {height, highest->normal};

  // The nearest point is on an edge of a face that the point is in front of.
  vec3 nearest(kUnlimited);
  for (const Polytope::Edge& edge : polytope.edges) {
    if (glm::max(height_over(polytope.faces[edge.left], point), height_over(polytope.faces[edge.right], point)) <= 0) {
      continue;
    }
    // Single precision would tilt the normal by its rounding error along a long edge.
    const dvec3 start(polytope.vertices[edge.from]);
    const dvec3 along = dvec3(polytope.vertices[edge.to]) - start;
    const dvec3 to_point = dvec3(point) - start;
    const vec3 offset(to_point - along * glm::clamp(glm::dot(to_point, along) / glm::dot(along, along), 0.0, 1.0));
    if (length_squared(offset) < length_squared(nearest)) nearest = offset;
  }
  return {glm::length(nearest), normalize_or(nearest, highest->normal)};
}

}  // namespace mulli
