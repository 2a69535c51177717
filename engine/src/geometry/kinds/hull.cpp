#include "geometry/kinds/polytope_kind.hpp"

namespace mulli {
namespace {

struct HullKind : PolytopeKind {
  static constexpr WideDistance kWideDistance = WideDistance::FacePlanes;

  static Aabb bounds(const Convex& convex, const Pose& pose) { return bounds_of_points(convex.hull->vertices, pose); }

  template <class Vector>
  static Vector core_support(const Convex& convex, const Vector& direction) {
    return Vector(convex.hull->vertices[farthest(convex.hull->vertices, direction)]);
  }

  static SurfaceDistance distance(const Convex& convex, const vec3& point) { return distance_to(*convex.hull, point); }
  static MassProperties mass(const Convex& convex) { return mass_properties(*convex.hull); }
  static void polytope(const Convex& convex, PolytopeView& view) { view.set(*convex.hull); }
};

}  // namespace

constexpr ConvexKind kHullKind = make_kind<HullKind>();

Part make_part(const Hull& hull, PartContext& context) {
  return context.hulls.emplace_back(hull.points, context.field + ".points").part();
}

}  // namespace mulli
