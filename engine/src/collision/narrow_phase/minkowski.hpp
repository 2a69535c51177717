#pragma once

#include "collision/narrow_phase/convex_pair.hpp"
#include "geometry/support.hpp"

namespace mulli {

/// The set of all (point of b − point of a), in double precision. Two solids overlap when it holds the origin, and
/// their gap along a direction is its least extent that way.
class Difference {
 public:
  struct Vertex {
    dvec3 point;  ///< m
    dvec3 on_a;   ///< m
  };

  /// Of the cores, or with `rounded` of the whole solids.
  Difference(const ConvexPair& pair, bool rounded)
      : pair_(pair),
        axes_a_(glm::mat3_cast(glm::dquat(pair.pose_a.rotation))),
        axes_b_(glm::mat3_cast(glm::dquat(pair.pose_b.rotation))),
        radius_a_(rounded ? rounding_of(pair.a) : 0),
        radius_b_(rounded ? rounding_of(pair.b) : 0) {}

  /// The vertex that is least far along a unit vector.
  [[nodiscard]] Vertex lowest(const dvec3& normal) const {
    const dvec3 a =
        dvec3(pair_.pose_a.position) + axes_a_ * core_support(pair_.a, normal * axes_a_) + radius_a_ * normal;
    const dvec3 b =
        dvec3(pair_.pose_b.position) + axes_b_ * core_support(pair_.b, -normal * axes_b_) - radius_b_ * normal;
    return {b - a, a};
  }

 private:
  const ConvexPair& pair_;
  glm::dmat3 axes_a_;
  glm::dmat3 axes_b_;
  double radius_a_;
  double radius_b_;
};

struct Simplex {
  std::array<Difference::Vertex, 4> vertices;
  int count = 0;
};

/// The barycentric coordinates of the origin's projection on a triangle's plane, times some positive number.
inline dvec3 origin_weights(const dvec3& a, const dvec3& b, const dvec3& c) {
  const dvec3 normal = glm::cross(b - a, c - a);
  return {glm::dot(glm::cross(b, c - b), normal), glm::dot(glm::cross(c, a - c), normal),
          glm::dot(glm::cross(a, b - a), normal)};
}

/// The least penetration of two overlapping solids, by the expanding polytope algorithm (van den Bergen 2001).
/// The simplex is any few points of their difference.
Separation expand_polytope(const ConvexPair& pair, Simplex simplex);

}  // namespace mulli
