#pragma once

#include "geometry/convex.hpp"

namespace mulli {

/// The points centre + t·axis with |t| ≤ half.
struct Segment {
  vec3 centre{0};  ///< m
  vec3 axis{0};    ///< of unit length
  float half = 0;  ///< m

  [[nodiscard]] vec3 at(float t) const { return centre + t * axis; }
  [[nodiscard]] float nearest(const vec3& point) const {
    return glm::clamp(glm::dot(point - centre, axis), -half, half);
  }
};

/// The segment along the local y axis of a capsule or cylinder, from the centre of one cap to the other's.
inline Segment axis_segment(const Convex& convex, const Pose& pose) {
  const quat& q = pose.rotation;
  const vec3 y_axis(2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.w * q.x));
  return {pose.position, y_axis, convex.half.y};
}

/// The capsule of a radius whose caps have these centres, m.
inline Part capsule_between(const vec3& from, const vec3& to, float radius) {
  const vec3 axis = normalize_or(to - from, vec3(0, 1, 0));
  const vec3 across = perpendicular(axis);
  return {make_capsule(radius, glm::distance(from, to) / 2),
          {(from + to) / 2.0F, glm::quat_cast(mat3(across, axis, glm::cross(across, axis)))}};
}

/// Where the point of a segment that is nearest to `point` lies: 0 at `from` and 1 at `to`.
inline float share_along(const vec3& from, const vec3& to, const vec3& point) {
  return glm::clamp(glm::dot(point - from, to - from) / glm::max(length_squared(to - from), 1e-12F), 0.0F, 1.0F);
}

/// Where the line from a to b and that from c to d come closest, as shares of those spans. They are not finite for
/// lines within 3° of parallel.
inline vec2 nearest_between_lines(const vec3& a, const vec3& b, const vec3& c, const vec3& d) {
  const vec3 across = glm::cross(b - a, d - c);
  const float area_squared = length_squared(across);
  if (area_squared <= 0.003F * length_squared(b - a) * length_squared(d - c)) return vec2(kUnlimited);
  const vec3 side = glm::cross(across, c - a);
  return vec2(glm::dot(side, d - c), glm::dot(side, b - a)) / area_squared;
}

/// The parameters t of the closest points of two segments.
inline vec2 nearest_between(const Segment& a, const Segment& b) {
  // Cross products keep their precision when the two are nearly parallel, where 1 − cos² does not.
  const vec3 across = glm::cross(a.axis, b.axis);
  const float sine_squared = length_squared(across);
  const float crossing =
      sine_squared > 1e-14F ? glm::dot(glm::cross(b.centre - a.centre, b.axis), across) / sine_squared : 0;
  const float on_b = b.nearest(a.at(glm::clamp(crossing, -a.half, a.half)));
  return {a.nearest(b.at(on_b)), on_b};
}

}  // namespace mulli
