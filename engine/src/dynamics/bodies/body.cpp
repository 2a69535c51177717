#include "dynamics/bodies/body.hpp"

namespace mulli {

// A locked axis gets a row and a column of the identity, so that one inverse serves for any set of axes.
mat3 locked_inverse_inertia(const Body& body, const glm::bvec3& locked) {
  if (body.inverse_moments.z == 0) return mat3(0);
  const glm::dmat3 axes = glm::mat3_cast(glm::dquat(body.rotation * body.principal_axes));
  const dvec3 moments = 1.0 / dvec3(body.inverse_moments);
  const glm::dmat3 inertia =
      glm::dmat3(axes[0] * moments.x, axes[1] * moments.y, axes[2] * moments.z) * glm::transpose(axes);
  const dvec3 free(glm::not_(locked));
  const glm::dmat3 mask = glm::outerProduct(free, free);
  glm::dmat3 block = glm::matrixCompMult(inertia, mask);
  for (int axis = 0; axis < 3; ++axis) block[axis][axis] += 1 - free[axis];
  return glm::matrixCompMult(glm::inverse(block), mask);
}

}  // namespace mulli
