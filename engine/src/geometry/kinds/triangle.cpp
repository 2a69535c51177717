// One triangle of a mesh. As a polytope it is a prism of no height: its three sides are faces with two corners, which
// keeps every arc of its Gauss map under half a turn.
#include "geometry/triangle.hpp"

#include "geometry/kinds/polytope_kind.hpp"

namespace mulli {
namespace {

// The faces are the front, the back and the three sides.
constexpr std::array<std::uint32_t, 7> kTriangleCorners{0, 1, 2, 0, 0, 2, 1};
constexpr std::array<Polytope::Edge, 6> kTriangleEdges{
    {{0, 1, 0, 2}, {1, 2, 0, 3}, {2, 0, 0, 4}, {1, 0, 1, 2}, {2, 1, 1, 3}, {0, 2, 1, 4}}};
constexpr std::array kTriangleVertexEdges = vertex_edges_of<3>(kTriangleEdges);

struct TriangleKind : PolytopeKind {
  static constexpr WideDistance kWideDistance = WideDistance::Scalar;

  static Aabb bounds(const Convex& convex, const Pose& pose) {
    return bounds_of_points(convex.triangle->vertices, pose);
  }

  template <class Vector>
  static Vector core_support(const Convex& convex, const Vector& direction) {
    return Vector(convex.triangle->vertices[farthest(convex.triangle->vertices, direction)]);
  }

  static SurfaceDistance distance(const Convex& convex, const vec3& point) {
    return distance_to(PolytopeView(convex), point);
  }

  static MassProperties mass(const Convex& /*convex*/) { return {}; }

  static void polytope(const Convex& convex, PolytopeView& view) {
    const Triangle& triangle = *convex.triangle;
    const float offset = glm::dot(triangle.normal, triangle.vertices[0]);
    view.own_faces[0] = {triangle.normal, offset, 0, 3};
    view.own_faces[1] = {-triangle.normal, -offset, 4, 3};
    for (std::uint32_t i = 0; i < 3; ++i) {
      view.own_faces[2 + i] = {triangle.edge_normals[i], glm::dot(triangle.edge_normals[i], triangle.vertices[i]), i,
                               2};
    }
    view.set({triangle.vertices, std::span(view.own_faces).first(5), kTriangleEdges, kTriangleCorners,
              kTriangleVertexEdges});
  }
};

}  // namespace

constexpr ConvexKind kTriangleKind = make_kind<TriangleKind>();

}  // namespace mulli
