#pragma once

#include "core/math.hpp"

namespace mulli {

/// A thing gets contacts with at most this many others of its size that it overlaps. Only a crowd that was put on one
/// spot comes near it, and that would cost the square of its number.
inline constexpr unsigned kMaxCrowd = 512;

/// These bound a moving object's position and velocity along each axis, so that squares and inverses stay finite.
inline constexpr double kFarthest = 1e7;  // m
inline constexpr double kFastest = 1e5;   // m/s or rad/s

/// An object that moves farther than this from the origin along any axis is frozen, m.
inline constexpr double kEdgeOfWorld = 1e5;

/// Returns whether a move crosses the edge of the world. An object that was placed beyond the edge may keep moving
/// until it passes kFarthest, so that it can always be saved.
inline bool leaves_world(const dvec3& from, const dvec3& to) {
  const auto within = [](const dvec3& point, double edge) {
    return glm::all(glm::lessThanEqual(glm::abs(point), dvec3(edge)));
  };
  return !within(to, kEdgeOfWorld) && (within(from, kEdgeOfWorld) || !within(to, kFarthest));
}

/// Returns whether a squared speed (m²/s² or rad²/s²) is within kFastest. NaN gives false.
inline bool is_sane_speed(float speed_squared) { return speed_squared <= kFastest * kFastest; }

}  // namespace mulli
