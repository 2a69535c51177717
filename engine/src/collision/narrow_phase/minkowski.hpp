#pragma once

#include "collision/narrow_phase/convex_pair.hpp"

namespace mulli {

/// The Minkowski difference b − a, in double precision. Two shapes overlap when it contains the origin, and their gap
/// along a direction is its least extent that way.
class MinkowskiDifference {
 public:
  struct Vertex {
    dvec3 point;  ///< m
    dvec3 on_a;   ///< m
  };

  /// The difference of the cores, or with `rounded` of the whole shapes.
  MinkowskiDifference(const ConvexPair& pair, bool rounded)
      : pair_(pair),
        support_a_(kind_of(pair.a).precise_core_support),
        support_b_(kind_of(pair.b).precise_core_support),
        axes_a_(glm::mat3_cast(glm::dquat(pair.pose_a.rotation))),
        axes_b_(glm::mat3_cast(glm::dquat(pair.pose_b.rotation))),
        radius_a_(rounded ? core_radius(pair.a) : 0),
        radius_b_(rounded ? core_radius(pair.b) : 0) {}

  /// The vertex that is least far along a unit vector.
  [[nodiscard]] Vertex lowest(const dvec3& normal) const {
    const dvec3 a = dvec3(pair_.pose_a.position) + axes_a_ * support_a_(pair_.a, normal * axes_a_) + radius_a_ * normal;
    const dvec3 b =
        dvec3(pair_.pose_b.position) + axes_b_ * support_b_(pair_.b, -normal * axes_b_) - radius_b_ * normal;
    return {b - a, a};
  }

 private:
  const ConvexPair& pair_;
  decltype(ConvexKind::precise_core_support) support_a_;
  decltype(ConvexKind::precise_core_support) support_b_;
  glm::dmat3 axes_a_;
  glm::dmat3 axes_b_;
  double radius_a_;
  double radius_b_;
};

struct Simplex {
  std::array<MinkowskiDifference::Vertex, 4> vertices;
  int count = 0;
};

/// The barycentric coordinates of the origin's projection on a triangle's plane, times some positive number.
inline dvec3 origin_weights(const dvec3& a, const dvec3& b, const dvec3& c) {
  const dvec3 normal = glm::cross(b - a, c - a);
  return {glm::dot(glm::cross(b, c - b), normal), glm::dot(glm::cross(c, a - c), normal),
          glm::dot(glm::cross(a, b - a), normal)};
}

/// The least penetration of two overlapping shapes, by the expanding polytope algorithm (van den Bergen 2001).
/// The simplex is any few points of their difference.
Separation expand_polytope(const ConvexPair& pair, Simplex simplex);

}  // namespace mulli
