#include "geometry/mass.hpp"

#include "geometry/polytope.hpp"

#include <numbers>
#include <utility>

namespace mulli {
namespace {

using glm::dmat3;

dmat3 diagonal(const dvec3& d) { return {d.x, 0, 0, 0, d.y, 0, 0, 0, d.z}; }

dmat3 squared(const dvec3& v) { return glm::outerProduct(v, v); }

/// Jacobi's method: turns a symmetric matrix until it is diagonal, and gives the turn.
dmat3 diagonalise(dmat3& matrix, double negligible) {
  dmat3 axes(1);
  for (int turn = 0; turn < 48; ++turn) {
    const int p = turn % 3;
    const int q = (turn + 1) % 3;
    if (std::abs(matrix[p][q]) <= negligible) continue;
    const double cotangent = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
    const double tangent = std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::sqrt(cotangent * cotangent + 1));
    dmat3 rotation(1);
    rotation[p][p] = rotation[q][q] = 1 / std::sqrt(tangent * tangent + 1);
    rotation[q][p] = tangent * rotation[p][p];
    rotation[p][q] = -rotation[q][p];
    matrix = glm::transpose(rotation) * matrix * rotation;
    axes *= rotation;
  }
  return axes;
}

}  // namespace

MassSpread mass_spread(const Convex& convex) {
  if (convex.type == ConvexType::Hull) return mass_spread(*convex.hull);
  const double r = convex.radius;
  const dvec3 half(convex.half);
  const double ball = 4 * std::numbers::pi / 3 * r * r * r;
  const double tube = 2 * std::numbers::pi * r * r * half.y;
  const dvec3 of_tube(r * r / 4, half.y * half.y / 3, r * r / 4);
  if (convex.type == ConvexType::Box) return {8 * half.x * half.y * half.z, diagonal(half * half / 3.0)};
  if (convex.type == ConvexType::Cylinder) return {tube, diagonal(of_tube)};
  // Each cap is half a ball, with its own centroid 3r/8 beyond the end of the tube.
  const dvec3 of_caps = r * r / 5 + dvec3(0, half.y * (half.y + 0.75 * r), 0);
  return {ball + tube, diagonal((ball * of_caps + tube * of_tube) / (ball + tube))};
}

// Over a tetrahedron with one corner at the origin and s = a + b + c, the mean of x·xᵀ is (aaᵀ + bbᵀ + ccᵀ + ssᵀ)/20.
MassSpread mass_spread(const Polytope& polytope) {
  const dvec3 apex(polytope.vertices[0]);
  MassSpread sum;
  for (const Polytope::Face& face : polytope.faces) {
    const dvec3 a = dvec3(polytope.corner(face, 0)) - apex;
    for (std::uint32_t i = 2; i < face.count; ++i) {
      const dvec3 b = dvec3(polytope.corner(face, i - 1)) - apex;
      const dvec3 c = dvec3(polytope.corner(face, i)) - apex;
      const double volume = glm::dot(a, glm::cross(b, c)) / 6;
      sum.volume += volume;
      sum.centroid += volume / 4 * (a + b + c);
      sum.second += volume / 20 * (squared(a) + squared(b) + squared(c) + squared(a + b + c));
    }
  }
  const dvec3 centroid = sum.centroid / sum.volume;
  return {sum.volume, sum.second / sum.volume - squared(centroid), apex + centroid};
}

MassSpread mass_spread(const std::vector<Part>& parts) {
  const dvec3 first(parts[0].pose.position);
  MassSpread sum;
  for (const Part& part : parts) {
    const MassSpread own = mass_spread(part.convex);
    const dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(part.pose.rotation)));
    const dvec3 offset = dvec3(part.pose.position) - first;
    sum.volume += own.volume;
    sum.centroid += own.volume * offset;
    sum.second += own.volume * (axes * own.second * glm::transpose(axes) + squared(offset));
  }
  const dvec3 centroid = sum.centroid / sum.volume;
  return {sum.volume, sum.second / sum.volume - squared(centroid), first + centroid};
}

PrincipalInertia principal_inertia(const glm::dmat3& second) {
  dmat3 spread = second;
  dmat3 axes = diagonalise(spread, 1e-12 * (second[0][0] + second[1][1] + second[2][2]));
  dvec3 moments(spread[1][1] + spread[2][2], spread[2][2] + spread[0][0], spread[0][0] + spread[1][1]);
  for (const int i : {0, 1, 0}) {
    if (moments[i] <= moments[i + 1]) continue;
    std::swap(moments[i], moments[i + 1]);
    std::swap(axes[i], axes[i + 1]);
    axes[i] = -axes[i];  // stays right-handed
  }
  if (moments.z - moments.x <= 1e-6 * moments.z) return {vec3(static_cast<float>(moments.y))};
  return {vec3(moments), quat(glm::normalize(glm::quat_cast(axes)))};
}

}  // namespace mulli
