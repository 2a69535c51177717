#include "geometry/kinds/kind.hpp"

namespace mulli {
namespace {

/// One random number picks the cap by its sign and the radius by its size; the root makes the density uniform.
SurfacePoint sample_caps(const Convex& cylinder, const SurfacePiece& /*piece*/, Rng& rng) {
  const vec3 heading = draw_heading(rng);
  const float y = rng.signed_unit();
  const vec3 normal(0, std::copysign(1.0F, y), 0);
  return {heading * (cylinder.radius * std::sqrt(std::abs(y))) + normal * cylinder.half.y, normal};
}

struct CylinderKind {
  static constexpr bool kRounded = false;
  static constexpr WideDistance kWideDistance = WideDistance::Cylinder;
  static constexpr auto polytope = nullptr;

  static Aabb bounds(const Convex& cylinder, const Pose& pose) {
    const mat3 axes = glm::mat3_cast(pose.rotation);
    const vec3 extent =
        cylinder.radius * glm::sqrt(axes[0] * axes[0] + axes[2] * axes[2]) + glm::abs(axes[1]) * cylinder.half.y;
    return {pose.position - extent, pose.position + extent};
  }

  template <class Vector>
  static Vector core_support(const Convex& cylinder, const Vector& direction) {
    using Real = typename Vector::value_type;
    const Vector cap = corner_toward(cylinder.half, direction);
    const Real across = std::sqrt(direction.x * direction.x + direction.z * direction.z);
    if (across <= Real(1e-15)) return cap;
    const Real scale = cylinder.radius / across;
    return {direction.x * scale, cap.y, direction.z * scale};
  }

  static SurfaceDistance distance(const Convex& cylinder, const vec3& point) {
    const SurfaceDistance side = distance_to_ball({point.x, 0, point.z}, cylinder.radius);
    const SurfaceDistance cap{std::abs(point.y) - cylinder.half.y, {0, std::copysign(1.0F, point.y), 0}};
    if (glm::min(side.distance, cap.distance) <= 1e-12F) return side.distance > cap.distance ? side : cap;
    const vec3 from_rim = side.distance * side.normal + cap.distance * cap.normal;
    return {glm::length(from_rim), glm::normalize(from_rim)};
  }

  static MassProperties mass(const Convex& cylinder) { return cylinder_mass(cylinder.radius, cylinder.half.y); }

  static void clip_ray(const Convex& cylinder, RayClipper& ray) {
    ray.clip_to_cylinder(cylinder.radius, cylinder.half.y);
  }

  /// The feature is a cap within 45° of the axis, and otherwise a line along the side.
  static void support_feature(const Convex& cylinder, const vec3& direction, Feature& feature) {
    if (!(std::abs(direction.y) > kHalfRootTwo))
      return set_side_line(cylinder, glm::normalize(vec3(direction.x, 0, direction.z)), feature);
    feature.normal.y = std::copysign(1.0F, direction.y);
    feature.centre = feature.normal * cylinder.half.y;
    feature.radius = cylinder.radius;
  }

  /// Only the side rolls, and only about the axis. Within about 45° of the axis the contact is on a cap.
  static vec3 roll(const Convex& cylinder, const Pose& pose, const vec3& from, const vec3& to) {
    const vec3 axis = axis_segment(cylinder, pose).axis;
    if (std::abs(glm::dot(axis, to)) > 0.7F) return vec3(0);
    const auto radial = [&](const vec3& v) { return glm::normalize(v - axis * glm::dot(v, axis)); };
    return cylinder.radius * (radial(to) - radial(from));
  }

  static std::vector<SurfacePiece> surface_pieces(const Convex& cylinder) {
    return {{2.0 * kPi * square(cylinder.radius), sample_caps}, side_piece(cylinder)};
  }

  static CandidateAxes candidate_axes(const Convex& /*cylinder*/) { return {{vec3(0, 1, 0)}, {vec3(0, 1, 0)}}; }
};

}  // namespace

constexpr ConvexKind kCylinderKind = make_kind<CylinderKind>();

Part make_part(const Cylinder& cylinder, PartContext& context) {
  const float radius = context.checked_length("radius", cylinder.radius);
  const float half = context.checked_length("length", cylinder.length) / 2;
  return {{ConvexType::Cylinder, vec3(0, half, 0), radius, glm::min(radius, half), glm::length(vec2(radius, half))}};
}

}  // namespace mulli
