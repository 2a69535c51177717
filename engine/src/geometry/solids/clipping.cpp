#include "geometry/solids/clipping.hpp"

#include <mulli/error.hpp>
#include <mulli/internal/solids.hpp>

#include "geometry/convex_hull.hpp"

#include <algorithm>
#include <numbers>

namespace mulli {
namespace {

constexpr std::size_t kMostClippedVertices = 1024;
constexpr int kSmoothSides = 32;

double extent_of(std::span<const dvec3> points) {
  double extent = 0;
  for (const dvec3& point : points) extent = std::max(extent, glm::distance(point, points[0]));
  return extent;
}

InnerHull hull_around(std::span<const dvec3> points) {
  return inner_hull(points, 1e-5 * extent_of(points), kMostClippedVertices);
}

/// A curved shape is sampled by its support points, on a grid of longitudes and latitudes.
std::vector<vec3> vertices_of(const Convex& convex, int sides) {
  if (is_polytope(convex)) {
    const PolytopeView view(convex);
    return {view.vertices.begin(), view.vertices.end()};
  }
  std::vector<vec3> points;
  for (int ring = 0; ring <= sides / 2; ++ring) {
    const vec2 down(cos_sin(2 * std::numbers::pi * ring / sides));
    for (int side = 0; side < sides; ++side) {
      const vec2 way(cos_sin(2 * std::numbers::pi * side / sides));
      const vec3 direction(way.x * down.y, down.x, way.y * down.y);
      // The equator of a capsule has a point at each end.
      for (const float tilt : {-1e-6F, 1e-6F}) points.push_back(support(convex, direction + vec3(0, tilt, 0)));
    }
  }
  return points;
}

std::vector<InnerHull> hulls_of(const SharedShape& shape, int sides) {
  return hulls_of(*geometry_for_body(SharedShapeAccess::geometry(shape), true), sides);
}

/// Takes one convex cutter out of a hull. Each of its planes cuts off a piece that is outside it.
void add_parts_outside(const InnerHull& hull, const std::vector<Plane>& cutter, std::vector<InnerHull>& left) {
  std::vector<InnerHull> outside;
  InnerHull inside = hull;
  for (const Plane& plane : cutter) {
    if (InnerHull piece = clipped(inside, {-plane.normal, -plane.offset}); !piece.vertices.empty())
      outside.push_back(std::move(piece));
    inside = clipped(inside, plane);
    if (inside.vertices.empty()) return left.push_back(hull);
  }
  std::ranges::move(outside, std::back_inserter(left));
}

}  // namespace

std::vector<InnerHull> hulls_of(const Geometry& geometry, int sides) {
  std::vector<InnerHull> hulls;
  for (const Part& part : geometry.parts) {
    std::vector<dvec3> points;
    for (const vec3& vertex : vertices_of(part.convex, sides))
      points.emplace_back(geometry.centre + part.pose.position + part.pose.rotation * vertex);
    if (InnerHull hull = hull_around(points); !hull.vertices.empty()) hulls.push_back(std::move(hull));
  }
  return hulls;
}

InnerHull clipped(const InnerHull& hull, const Plane& plane) {
  const double sliver = std::max(1e-3 * extent_of(hull.vertices), 1e-5);
  std::vector<dvec3> points;
  double highest = 0;
  for (const dvec3& vertex : hull.vertices) {
    highest = std::max(highest, plane.height(vertex));
    if (plane.height(vertex) <= 0) points.push_back(vertex);
  }
  if (highest < sliver / 10) return hull;
  for (const auto& [from, to] : hull.edges) {
    const double a = plane.height(from);
    const double b = plane.height(to);
    if (a * b < 0) points.push_back(glm::mix(from, to, a / (a - b)));
  }
  InnerHull part = hull_around(points);
  return part.width() > std::min(sliver, hull.width() / 4) ? part : InnerHull{};
}

std::optional<Shape> shape_of(const std::vector<InnerHull>& hulls) {
  Compound compound;
  for (const InnerHull& hull : hulls) {
    const Hull points{{hull.vertices.begin(), hull.vertices.end()}};
    if (can_be_wrapped(points.points)) compound.parts.push_back({points});
  }
  if (compound.parts.empty()) return std::nullopt;
  return compound.parts.size() == 1 ? Shape(std::get<Hull>(compound.parts[0].shape)) : compound;
}

Compound internal::convex_pieces(const SharedShape& shape) {
  Compound compound;
  for (const InnerHull& hull : hulls_of(shape, kSmoothSides))
    compound.parts.push_back({Hull{{hull.vertices.begin(), hull.vertices.end()}}});
  return compound;
}

std::optional<Shape> internal::part_below(const SharedShape& shape, const glm::vec3& normal, float offset) {
  std::vector<InnerHull> hulls = hulls_of(shape, kSmoothSides);
  for (InnerHull& hull : hulls) hull = clipped(hull, {normal, offset});
  return shape_of(hulls);
}

std::optional<Shape> internal::part_outside(const SharedShape& shape, const SharedShape& other,
                                            const glm::vec3& position, const glm::quat& rotation) {
  constexpr std::size_t kMostLeft = 1024;
  const bool is_ball = std::holds_alternative<Sphere>(*other) || std::holds_alternative<Capsule>(*other);
  std::vector<InnerHull> hulls = hulls_of(shape, kSmoothSides);
  for (InnerHull& cutter : hulls_of(other, is_ball ? kSmoothSides / 2 : kSmoothSides)) {
    for (Plane& plane : cutter.planes) {
      plane.normal = glm::dquat(rotation) * plane.normal;
      plane.offset += glm::dot(plane.normal, dvec3(position));
    }
    std::vector<InnerHull> left;
    for (const InnerHull& hull : hulls) add_parts_outside(hull, cutter.planes, left);
    if (left.size() > kMostLeft) throw Error("what is left would have more than 1,024 convex pieces");
    hulls = std::move(left);
  }
  return shape_of(hulls);
}

}  // namespace mulli
