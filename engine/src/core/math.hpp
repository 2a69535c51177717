#pragma once

#include <mulli/math.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace mulli {

using glm::dvec3;
using glm::mat3;
using glm::quat;
using glm::vec2;
using glm::vec3;

inline constexpr float kPi = 3.14159265358979F;

inline float square(float x) { return x * x; }
inline float length_squared(const vec3& v) { return glm::dot(v, v); }
inline float max_component(const vec3& v) { return glm::max(v.x, glm::max(v.y, v.z)); }
inline float min_component(const vec3& v) { return glm::min(v.x, glm::min(v.y, v.z)); }

inline vec3 normalize_or(const vec3& v, const vec3& fallback) {
  const float size = glm::length(v);
  return size > 1e-18F ? v / size : fallback;
}

/// Returns a unit vector perpendicular to the unit vector `n`.
inline vec3 perpendicular(const vec3& n) {
  return glm::normalize(std::abs(n.x) > 0.5F ? vec3(n.y, -n.x, 0) : vec3(0, n.z, -n.y));
}

/// Returns (cos, sin) of an angle (rad) by arithmetic alone, because the standard library's functions differ in the
/// last bit from one system to the next.
inline glm::dvec2 cos_sin(double angle) {
  constexpr double kTurn = 6.283185307179586;
  // The angle is reduced to [−π, π] and divided by 8, where five terms of each Taylor series suffice. Three uses of the
  // double-angle formula then undo the division.
  const double x = (angle - kTurn * std::floor(angle / kTurn + 0.5)) / 8;
  const double xx = x * x;
  glm::dvec2 unit(1 - xx / 2 * (1 - xx / 12 * (1 - xx / 30 * (1 - xx / 56))),
                  x * (1 - xx / 6 * (1 - xx / 20 * (1 - xx / 42 * (1 - xx / 72)))));
  for (int doubling = 0; doubling < 3; ++doubling) unit = {unit.x * unit.x - unit.y * unit.y, 2 * unit.x * unit.y};
  return unit;
}

/// Returns the angle of the point (x, y), from −π to π, by arithmetic alone for the same reason. rad
inline double arc_tangent(double y, double x) {
  const double radius = std::sqrt(x * x + y * y);
  if (radius == 0) return 0;
  // The half-angle formula, used three times, leaves a tangent under 0.2, where nine terms of the series suffice.
  double t = y / (radius + std::abs(x));
  for (int halving = 0; halving < 2; ++halving) t /= 1 + std::sqrt(1 + t * t);
  double series = 0;
  for (int power = 17; power > 0; power -= 2) series = 1.0 / power - t * t * series;
  const double angle = 8 * t * series;
  return x < 0 ? std::copysign(glm::pi<double>(), y) - angle : angle;
}

/// Adds the whole turns to an angle that bring it nearest to an estimate, rad.
inline double unwrapped(double angle, double estimate) {
  return angle + glm::two_pi<double>() * std::floor((estimate - angle) / glm::two_pi<double>() + 0.5);
}

/// Converts a rotation vector to a quaternion: the rotation by |turn| radians about `turn`.
inline quat rotation_by(const vec3& turn) {
  const float angle = glm::length(turn);
  if (angle < 1e-3F) return glm::normalize(quat(1, 0.5F * turn));
  const vec2 half(cos_sin(0.5 * angle));
  return {half.x, turn * (half.y / angle)};
}

/// A rigid transform, in a frame whose origin is near enough for single precision.
struct Pose {
  vec3 position{0};
  quat rotation = kNoRotation;

  [[nodiscard]] vec3 apply(const vec3& local) const { return position + rotation * local; }
  [[nodiscard]] vec3 to_local(const vec3& point) const { return glm::conjugate(rotation) * (point - position); }
};

inline Pose operator*(const Pose& outer, const Pose& inner) {
  return {outer.apply(inner.position), outer.rotation * inner.rotation};
}

}  // namespace mulli
