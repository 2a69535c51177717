#include "geometry/kinds/kind.hpp"

namespace mulli {
namespace {

struct SphereKind {
  static constexpr bool kRounded = true;
  static constexpr WideDistance kWideDistance = WideDistance::RoundedCore;
  static constexpr auto polytope = nullptr;

  static Aabb bounds(const Convex& sphere, const Pose& pose) {
    return {pose.position - sphere.radius, pose.position + sphere.radius};
  }

  template <class Vector>
  static Vector core_support(const Convex& /*sphere*/, const Vector& /*direction*/) {
    return Vector(0);
  }

  static SurfaceDistance distance(const Convex& sphere, const vec3& point) {
    return distance_to_ball(point, sphere.radius);
  }

  static MassProperties mass(const Convex& sphere) {
    const double radius = sphere.radius;
    return {ball_volume(radius), glm::dmat3(radius * radius / 5)};
  }

  static void clip_ray(const Convex& sphere, RayClipper& ray) { ray.clip_to_ball(dvec3(0), sphere.radius); }

  static void support_feature(const Convex& sphere, const vec3& direction, Feature& feature) {
    set_side_line(sphere, direction, feature);
  }

  static vec3 roll(const Convex& sphere, const Pose& /*pose*/, const vec3& from, const vec3& to) {
    return sphere.radius * (to - from);
  }

  static std::vector<SurfacePiece> surface_pieces(const Convex& sphere) { return {hemispheres_piece(sphere)}; }
  static CandidateAxes candidate_axes(const Convex& /*sphere*/) { return {}; }
};

}  // namespace

constexpr ConvexKind kSphereKind = make_kind<SphereKind>();

Part make_part(const Sphere& sphere, PartContext& context) {
  return {make_sphere(context.checked_length("radius", sphere.radius))};
}

}  // namespace mulli
