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

/// Replaces an offset from the surface to the point with that from an edge, if that is shorter. Single precision would
/// tilt the normal by its rounding error along a long edge.
void try_edge(const vec3& from, const vec3& to, const vec3& point, vec3& nearest) {
  const dvec3 along = dvec3(to) - dvec3(from);
  const dvec3 to_point = dvec3(point) - dvec3(from);
  const vec3 offset(to_point - along * glm::clamp(glm::dot(to_point, along) / glm::dot(along, along), 0.0, 1.0));
  if (length_squared(offset) < length_squared(nearest)) nearest = offset;
}

/// Whether an offset from the surface is the shortest, because no vertex reaches further along it than its start.
bool is_shortest(const Polytope& polytope, const vec3& point, const vec3& offset) {
  const vec3 from_tip = point - polytope.vertices[farthest(polytope.vertices, offset)];
  const float excess = glm::dot(offset - from_tip, offset);
  return excess <= 0 || square(excess) <= square(3e-7F) * length_squared(offset) * length_squared(from_tip);
}

}  // namespace

SurfaceDistance distance_to(const Polytope& polytope, const vec3& point) {
  std::size_t index = 0;
  float height = -kUnlimited;
  for (std::size_t face = 0; face < polytope.faces.size(); ++face) {
    const float over = height_over(polytope.faces[face], point);
    index = over > height ? face : index;
    height = glm::max(height, over);
  }
  const Polytope::Face& highest = polytope.faces[index];
  if (height <= 0 || lies_over(polytope, highest, point)) return {height, highest.normal};

  // The nearest point is on an edge of a face that the point is in front of, and nearly always of the highest.
  vec3 nearest(kUnlimited);
  for (std::uint32_t from = highest.count - 1, to = 0; to < highest.count; from = to++)
    try_edge(polytope.corner(highest, from), polytope.corner(highest, to), point, nearest);
  if (!is_shortest(polytope, point, nearest)) {
    for (const Polytope::Edge& edge : polytope.edges) {
      if (glm::max(height_over(polytope.faces[edge.left], point), height_over(polytope.faces[edge.right], point)) > 0)
        try_edge(polytope.vertices[edge.from], polytope.vertices[edge.to], point, nearest);
    }
  }
  return {glm::length(nearest), normalize_or(nearest, highest.normal)};
}

}  // namespace mulli
