#pragma once

// What the files of the kinds of convex shape share. ConvexKind in geometry/convex.hpp says what each function does.

#include "geometry/convex.hpp"
#include "geometry/feature.hpp"
#include "geometry/mass.hpp"
#include "geometry/part_context.hpp"
#include "geometry/ray_clipper.hpp"
#include "geometry/surface_sampling.hpp"

#include <numbers>

namespace mulli {

/// Makes the table of a kind from the static members of a struct, so a kind that lacks one does not compile.
template <class Kind>
constexpr ConvexKind make_kind() {
  return {Kind::kRounded,
          Kind::kWideDistance,
          Kind::bounds,
          Kind::template core_support<vec3>,
          Kind::template core_support<dvec3>,
          Kind::distance,
          Kind::mass,
          Kind::clip_ray,
          Kind::support_feature,
          Kind::roll,
          Kind::surface_pieces,
          Kind::candidate_axes,
          Kind::polytope};
}

/// The corner of the box ±half that is farthest along a direction.
template <class Vector>
Vector corner_toward(const vec3& half, const Vector& direction) {
  const Vector size(half);
  return {std::copysign(size.x, direction.x), std::copysign(size.y, direction.y), std::copysign(size.z, direction.z)};
}

/// `offset` is from the ball's centre. At the centre itself every normal is as good, and x is chosen.
inline SurfaceDistance distance_to_ball(const vec3& offset, float radius) {
  const float length = glm::length(offset);
  return {length - radius, length > 1e-6F * radius ? offset / length : vec3(1, 0, 0)};
}

/// The straight line along the side of a shape that is round about y, on the side of the unit vector `outward`.
inline void set_side_line(const Convex& convex, const vec3& outward, Feature& feature) {
  feature.set_segment(convex.radius * outward - convex.half, convex.radius * outward + convex.half);
  feature.edge.y = 1;
}

/// The curved side of a cylinder or capsule.
inline SurfacePiece side_piece(const Convex& convex) {
  return {4.0 * kPi * convex.radius * convex.half.y, [](const Convex& tube, const SurfacePiece&, Rng& rng) {
            const vec3 heading = draw_heading(rng);
            return SurfacePoint{heading * tube.radius + vec3(0, rng.signed_unit() * tube.half.y, 0), heading};
          }};
}

/// A sphere, or the two caps of a capsule.
inline SurfacePiece hemispheres_piece(const Convex& convex) {
  return {4.0 * kPi * square(convex.radius), [](const Convex& round, const SurfacePiece&, Rng& rng) {
            const vec3 normal = draw_direction(rng);
            return SurfacePoint{normal * round.radius + vec3(0, std::copysign(round.half.y, normal.y), 0), normal};
          }};
}

inline double ball_volume(double radius) { return 4 * std::numbers::pi / 3 * radius * radius * radius; }

inline MassProperties cylinder_mass(double radius, double half_length) {
  return {2 * std::numbers::pi * radius * radius * half_length,
          diagonal({radius * radius / 4, half_length * half_length / 3, radius * radius / 4})};
}

}  // namespace mulli
