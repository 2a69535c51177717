#include "core/float4.hpp"
#include "geometry/kinds/polytope_kind.hpp"

namespace mulli {
namespace {

// Bits 0, 1 and 2 of a vertex's number are set on the positive side of x, y and z. The faces go −x, +x, −y, and so on.
constexpr std::array<std::uint32_t, 24> kCorners{0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
constexpr std::array<Polytope::Edge, 12> kEdges{{{0, 4, 0, 2},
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
constexpr std::array kVertexEdges = vertex_edges_of<8>(kEdges);

struct BoxKind : PolytopeKind {
  static constexpr WideDistance kWideDistance = WideDistance::Box;

  static Aabb bounds(const Convex& box, const Pose& pose) {
    const vec3 extent = rotated_extent(box.half, pose.rotation);
    return {pose.position - extent, pose.position + extent};
  }

  template <class Vector>
  static Vector core_support(const Convex& box, const Vector& direction) {
    return corner_toward(box.half, direction);
  }

  static SurfaceDistance distance(const Convex& box, const vec3& point) {
    const vec3 outside = from_lanes(to_lanes(point) - clamp4(to_lanes(point), to_lanes(box.half)));
    if (const float length = glm::length(outside); length > 1e-12F) return {length, outside / length};
    const vec3 beyond = glm::abs(point) - box.half;
    const int axis = beyond.y >= beyond.x && beyond.y >= beyond.z ? 1 : beyond.x >= beyond.z ? 0 : 2;
    vec3 normal(0);
    normal[axis] = std::copysign(1.0F, point[axis]);
    return {beyond[axis], normal};
  }

  static MassProperties mass(const Convex& box) {
    const dvec3 half(box.half);
    return {8 * half.x * half.y * half.z, diagonal(half * half / 3.0)};
  }

  static void polytope(const Convex& box, PolytopeView& view) {
    for (int i = 0; i < 8; ++i) view.own_vertices[i] = box.half * vec3((i & 1) * 2 - 1, (i & 2) - 1, (i >> 2) * 2 - 1);
    for (std::uint32_t i = 0; i < 6; ++i) {
      const auto axis = static_cast<int>(i / 2);
      view.own_faces[i] = {vec3(0), box.half[axis], 4 * i, 4};
      view.own_faces[i].normal[axis] = i % 2 == 0 ? -1 : 1;
    }
    view.set({view.own_vertices, view.own_faces, kEdges, kCorners, kVertexEdges});
  }
};

}  // namespace

constexpr ConvexKind kBoxKind = make_kind<BoxKind>();

Part make_part(const Box& box, PartContext& context) {
  vec3 half(0);
  for (int axis = 0; axis < 3; ++axis) half[axis] = context.checked_length("size", box.size[axis]) / 2;
  return {{ConvexType::Box, half, 0, min_component(half), glm::length(half)}};
}

}  // namespace mulli
