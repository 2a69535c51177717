#pragma once

// What building the rows of joints and reading their results have in common.

#include "solver/direct/mechanism_joints.hpp"

namespace mulli {

/// A motor that is stalled by a joint may push far harder than any weight. The joints' gains then rise until it moves
/// them no faster than this, m/s or rad/s. The motor's own gain stays under this share of the most that they can have.
inline constexpr double kStalledSpeed = 1e-3;
inline constexpr double kMotorShare = 1e-4;

inline float tolerance_of(const RowLayout& row, float length_tolerance) {
  return row.linear() ? length_tolerance : kTolerance;
}

inline float rate_of(const JacobianRow& row, const Motion& a, const Motion& b) {
  return glm::dot(row.linear, b.linear - a.linear) + glm::dot(row.angular_b, b.angular) -
         glm::dot(row.angular_a, a.angular);
}

/// Returns the row of the relative spin about one of the world's axes.
inline JacobianRow spin_row(int axis) { return {vec3(0), mat3(1)[axis], mat3(1)[axis]}; }

}  // namespace mulli
