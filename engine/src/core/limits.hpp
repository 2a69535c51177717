#pragma once

#include "core/math.hpp"

namespace mulli {

/// The most that a moving thing may have, along each axis. They keep squares and inverses finite.
inline constexpr double kFarthest = 1e7;  // m
inline constexpr double kFastest = 1e5;   // m/s or rad/s

/// A thing that flies farther than this along an axis is frozen, m.
inline constexpr double kEdgeOfWorld = 1e5;

/// Whether a move crosses the edge of the world. What was placed beyond it is let be while it can still be saved.
inline bool leaves_world(const dvec3& from, const dvec3& to) {
  const auto within = [](const dvec3& point, double edge) {
    return glm::all(glm::lessThanEqual(glm::abs(point), dvec3(edge)));
  };
  return !within(to, kEdgeOfWorld) && (within(from, kEdgeOfWorld) || !within(to, kFarthest));
}

/// False too for what is not a number.
inline bool is_sane_speed(float speed_squared) { return speed_squared <= kFastest * kFastest; }

}  // namespace mulli
