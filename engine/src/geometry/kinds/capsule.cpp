#include "geometry/kinds/kind.hpp"

namespace mulli {
namespace {

struct CapsuleKind {
  static constexpr bool kRounded = true;
  static constexpr WideDistance kWideDistance = WideDistance::RoundedCore;
  static constexpr auto polytope = nullptr;

  static Aabb bounds(const Convex& capsule, const Pose& pose) {
    const vec3 extent = capsule.radius + glm::abs(glm::mat3_cast(pose.rotation)[1]) * capsule.half.y;
    return {pose.position - extent, pose.position + extent};
  }

  template <class Vector>
  static Vector core_support(const Convex& capsule, const Vector& direction) {
    return corner_toward(capsule.half, direction);
  }

  static SurfaceDistance distance(const Convex& capsule, const vec3& point) {
    return distance_to_ball(point - glm::clamp(point, -capsule.half, capsule.half), capsule.radius);
  }

  /// Each cap is half a ball, with its own centroid 3r/8 beyond the end of the cylinder.
  static MassProperties mass(const Convex& capsule) {
    const double r = capsule.radius;
    const double half = capsule.half.y;
    const MassProperties tube = cylinder_mass(r, half);
    const double ball = ball_volume(r);
    const glm::dmat3 of_caps = diagonal(r * r / 5 + dvec3(0, half * (half + 0.75 * r), 0));
    return {ball + tube.volume, (ball * of_caps + tube.volume * tube.covariance) / (ball + tube.volume)};
  }

  /// A capsule is the union of two balls and a cylinder, so a ray from outside enters it where it first enters one.
  static void clip_ray(const Convex& capsule, RayClipper& ray) {
    if (distance(capsule, ray.origin()).distance < 0) return;
    std::array<RayClipper, 3> pieces{ray, ray, ray};
    pieces[0].clip_to_ball(-capsule.half, capsule.radius);
    pieces[1].clip_to_ball(capsule.half, capsule.radius);
    pieces[2].clip_to_cylinder(capsule.radius, capsule.half.y);
    for (const RayClipper& piece : pieces) {
      if (piece.hits() && (!ray.hits() || piece.enter() < ray.enter())) ray = piece;
    }
  }

  static void support_feature(const Convex& capsule, const vec3& direction, Feature& feature) {
    set_side_line(capsule, direction, feature);
  }

  static vec3 roll(const Convex& capsule, const Pose& /*pose*/, const vec3& from, const vec3& to) {
    return capsule.radius * (to - from);
  }

  static std::vector<SurfacePiece> surface_pieces(const Convex& capsule) {
    return {hemispheres_piece(capsule), side_piece(capsule)};
  }

  static CandidateAxes candidate_axes(const Convex& /*capsule*/) { return {.edges = {vec3(0, 1, 0)}}; }
};

}  // namespace

constexpr ConvexKind kCapsuleKind = make_kind<CapsuleKind>();

Part make_part(const Capsule& capsule, PartContext& context) {
  const float radius = context.checked_length("radius", capsule.radius);
  return {make_capsule(radius, context.checked_length("length", capsule.length, 0) / 2)};
}

}  // namespace mulli
