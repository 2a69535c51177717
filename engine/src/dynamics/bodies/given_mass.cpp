#include "dynamics/bodies/given_mass.hpp"

#include <algorithm>
#include <array>

namespace mulli {

void move_centre(Geometry& geometry, const vec3& centre) {
  const vec3 shift = geometry.centre - centre;
  geometry.centre = centre;
  geometry.outer_radius += glm::length(shift);
  for (Part& part : geometry.parts) part.pose.position += shift;
}

// The solver needs the moments in rising order, so the axes are permuted with them, and kept right-handed.
void set_gyration(Geometry& geometry, const vec3& gyration, const quat& axes) {
  std::array<int, 3> order{0, 1, 2};
  std::ranges::sort(order, {}, [&](int axis) { return std::pair(gyration[axis], axis); });
  const mat3 given = glm::mat3_cast(axes);
  const mat3 sorted(given[order[0]], given[order[1]], glm::cross(given[order[0]], given[order[1]]));
  geometry.gyration = {gyration[order[0]], gyration[order[1]], gyration[order[2]]};
  const bool equal = geometry.gyration.x == geometry.gyration.z;
  geometry.principal_axes = equal ? kNoRotation : glm::normalize(glm::quat_cast(sorted));
}

}  // namespace mulli
