#include "geometry/polytope.hpp"

#include "geometry/triangle.hpp"

namespace mulli {
namespace {

// Bits 0, 1 and 2 of a box's vertex number are set on the positive side of x, y and z. Its faces go −x, +x, −y, ...
constexpr std::array<std::uint32_t, 24> kBoxCorners{0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                    2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
constexpr std::array<Polytope::Edge, 12> kBoxEdges{{{0, 4, 0, 2},
                                                    {4, 6, 0, 5},
                                                    {6, 2, 0, 3},
                                                    {2, 0, 0, 4},
                                                    {1, 3, 1, 4},
                                                    {3, 7, 1, 3},
                                                    {7, 5, 1, 5},
                                                    {5, 1, 1, 2},
                                                    {0, 1, 2, 4},
                                                    {5, 4, 2, 5},
                                                    {6, 7, 3, 5},
                                                    {3, 2, 3, 4}}};

// A triangle's faces are its front, its back and its three sides.
constexpr std::array<std::uint32_t, 7> kTriangleCorners{0, 1, 2, 0, 0, 2, 1};
constexpr std::array<Polytope::Edge, 6> kTriangleEdges{
    {{0, 1, 0, 2}, {1, 2, 0, 3}, {2, 0, 0, 4}, {1, 0, 1, 2}, {2, 1, 1, 3}, {0, 2, 1, 4}}};

float height_over(const Polytope::Face& face, const vec3& point) { return glm::dot(face.normal, point) - face.offset; }

bool lies_over(const Polytope& polytope, const Polytope::Face& face, const vec3& point) {
  for (std::uint32_t from = face.count - 1, to = 0; to < face.count; from = to++) {
    const vec3& start = polytope.corner(face, from);
    if (glm::dot(glm::cross(polytope.corner(face, to) - start, point - start), face.normal) < 0) return false;
  }
  return face.count > 2;
}

}  // namespace

Facets::Facets(const Convex& convex) {
  if (convex.type == ConvexType::Hull) {
    static_cast<Polytope&>(*this) = *convex.hull;
  } else if (convex.type == ConvexType::Box) {
    for (int i = 0; i < 8; ++i) own_vertices_[i] = convex.half * vec3((i & 1) * 2 - 1, (i & 2) - 1, (i >> 2) * 2 - 1);
    for (std::uint32_t i = 0; i < 6; ++i) {
      const auto axis = static_cast<int>(i / 2);
      own_faces_[i] = {vec3(0), convex.half[axis], 4 * i, 4};
      own_faces_[i].normal[axis] = i % 2 == 0 ? -1 : 1;
    }
    static_cast<Polytope&>(*this) = {own_vertices_, own_faces_, kBoxEdges, kBoxCorners};
  } else {
    const Triangle& triangle = *convex.triangle;
    const float offset = glm::dot(triangle.normal, triangle.vertices[0]);
    own_faces_[0] = {triangle.normal, offset, 0, 3};
    own_faces_[1] = {-triangle.normal, -offset, 4, 3};
    for (std::uint32_t i = 0; i < 3; ++i) {
      own_faces_[2 + i] = {triangle.sides[i], glm::dot(triangle.sides[i], triangle.vertices[i]), i, 2};
    }
    static_cast<Polytope&>(*this) = {triangle.vertices, std::span(own_faces_).first(5), kTriangleEdges,
                                     kTriangleCorners};
  }
}

SurfaceDistance distance_to(const Polytope& polytope, const vec3& point) {
  const Polytope::Face* highest = polytope.faces.data();
  float height = -kUnlimited;
  for (const Polytope::Face& face : polytope.faces) {
    if (const float over = height_over(face, point); over > height) highest = &face, height = over;
  }
  if (height <= 0 || lies_over(polytope, *highest, point)) return {height, highest->normal};

  vec3 nearest(kUnlimited);
  for (const Polytope::Edge& edge : polytope.edges) {
    if (glm::max(height_over(polytope.faces[edge.left], point), height_over(polytope.faces[edge.right], point)) <= 0) {
      continue;
    }
    // In double precision, or rounding along a long edge would tilt the normal.
    const dvec3 start(polytope.vertices[edge.from]);
    const dvec3 along = dvec3(polytope.vertices[edge.to]) - start;
    const dvec3 to_point = dvec3(point) - start;
    const vec3 offset(to_point - along * glm::clamp(glm::dot(to_point, along) / glm::dot(along, along), 0.0, 1.0));
    if (length_squared(offset) < length_squared(nearest)) nearest = offset;
  }
  return {glm::length(nearest), normalize_or(nearest, highest->normal)};
}

}  // namespace mulli
