#pragma once

#include "geometry/kinds/kind.hpp"
#include "geometry/polytope.hpp"

#include <span>
#include <vector>

namespace mulli {

/// The part of a kind that follows from its faces and edges. A kind with only flat faces derives from it.
struct PolytopeKind {
  static constexpr bool kRounded = false;

  static void clip_ray(const Convex& convex, RayClipper& ray);
  static void support_feature(const Convex& convex, const vec3& direction, Feature& feature);
  static vec3 roll(const Convex&, const Pose&, const vec3&, const vec3&) { return vec3(0); }
  static std::vector<SurfacePiece> surface_pieces(const Convex& convex);
  static CandidateAxes candidate_axes(const Convex& convex);
};

Aabb bounds_of_points(std::span<const vec3> points, const Pose& pose);

}  // namespace mulli
