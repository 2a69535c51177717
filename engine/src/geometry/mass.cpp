#include "geometry/mass.hpp"

#include "geometry/polytope.hpp"

#include <utility>

namespace mulli {
namespace {

using glm::dmat3;

dmat3 squared(const dvec3& v) { return glm::outerProduct(v, v); }

/// Jacobi's method: rotates a symmetric matrix until it is diagonal, and returns the rotation. It converges
/// quadratically, so 16 sweeps over the three planes are far more than double precision needs.
dmat3 diagonalise(dmat3& matrix, double negligible) {
  dmat3 axes(1);
  for (int iteration = 0; iteration < 48; ++iteration) {
    const int p = iteration % 3;
    const int q = (iteration + 1) % 3;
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

// Over a tetrahedron with one corner at the origin and s = a + b + c, the mean of x·xᵀ is (aaᵀ + bbᵀ + ccᵀ + ssᵀ)/20.
MassProperties mass_properties(const Polytope& polytope) {
  const dvec3 apex(polytope.vertices[0]);
  MassProperties sum;
  for (const Polytope::Face& face : polytope.faces) {
    const dvec3 a = dvec3(polytope.corner(face, 0)) - apex;
    for (std::uint32_t i = 2; i < face.count; ++i) {
      const dvec3 b = dvec3(polytope.corner(face, i - 1)) - apex;
      const dvec3 c = dvec3(polytope.corner(face, i)) - apex;
      const double volume = glm::dot(a, glm::cross(b, c)) / 6;
      sum.volume += volume;
      sum.centroid += volume / 4 * (a + b + c);
      sum.covariance += volume / 20 * (squared(a) + squared(b) + squared(c) + squared(a + b + c));
    }
  }
  const dvec3 centroid = sum.centroid / sum.volume;
  return {sum.volume, sum.covariance / sum.volume - squared(centroid), apex + centroid};
}

MassProperties mass_properties(std::span<const Part> parts, std::span<const double> weights) {
  const dvec3 first(parts[0].pose.position);
  MassProperties sum;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    MassProperties own = kind_of(part.convex).mass(part.convex);
    own.volume *= weights[i];
    const dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(part.pose.rotation)));
    const dvec3 offset = dvec3(part.pose.position) - first;
    sum.volume += own.volume;
    sum.centroid += own.volume * offset;
    sum.covariance += own.volume * (axes * own.covariance * glm::transpose(axes) + squared(offset));
  }
  const dvec3 centroid = sum.centroid / sum.volume;
  return {sum.volume, sum.covariance / sum.volume - squared(centroid), first + centroid};
}

PrincipalInertia principal_inertia(const glm::dmat3& covariance) {
  dmat3 rotated = covariance;
  dmat3 axes = diagonalise(rotated, 1e-12 * (covariance[0][0] + covariance[1][1] + covariance[2][2]));
  dvec3 moments(rotated[1][1] + rotated[2][2], rotated[2][2] + rotated[0][0], rotated[0][0] + rotated[1][1]);
  for (const int i : {0, 1, 0}) {
    if (moments[i] <= moments[i + 1]) continue;
    std::swap(moments[i], moments[i + 1]);
    std::swap(axes[i], axes[i + 1]);
    axes[i] = -axes[i];  // stays right-handed
  }
  // Equal moments have no principal axes, and rounding must not invent some.
  if (moments.z - moments.x <= 1e-6 * moments.z) return {vec3(static_cast<float>(moments.y))};
  return {vec3(moments), quat(glm::normalize(glm::quat_cast(axes)))};
}

}  // namespace mulli
