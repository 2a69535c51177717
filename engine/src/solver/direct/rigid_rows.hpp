#pragma once

// What the rows of joints and those of transmissions have in common.

#include "solver/direct/row_system.hpp"

#include <algorithm>
#include <cmath>

namespace mulli {

/// The error of position that is left alone, in rad or as a share of a joint's arms. It is a hundred times their
/// rounding.
inline constexpr float kTolerance = 2e-5F;
/// A step's travel is rounded too, so no joint is taken to be smaller than this, m.
inline constexpr float kSmallestJoint = 0.05F;
/// A drift that opens a joint by no more than this many tolerances a second is left uncorrected.
inline constexpr float kNegligibleOpening = 2;  // 1/s

/// A limit that is nearer than this many tolerances counts as reached.
inline constexpr float kReached = 10;

/// A joint that has been torn open closes no faster than this in each iteration, m/s or rad/s.
inline constexpr float kMaxCorrection = 30;

/// SHAKE has no solution once an arm turns by a radian or so in a sub-step. From this angle on, its correction is faded
/// out, and the error is left to the solve for positions, which adds no speed. rad
inline constexpr float kShakeAngle = 0.3F;

/// The largest errors that a solve for positions was asked to remove and has left, in tolerances.
struct Strain {
  double asked = 0;
  double remaining = 0;

  /// `scale` is the sub-step over the row's tolerance, s/m or s/rad.
  void add(const SystemRow& row, double scale) {
    asked = std::max(asked, std::abs(row.target) * scale);
    remaining = std::max(remaining, std::abs(row.error) * scale);
  }
};

/// The sums over a mechanism's arms and links from which its rate of turning is found.
struct TurningSums {
  double levers = 0;      ///< Σ impulse × length, N·m·s
  double turning = 0;     ///< Σ impulse × length × rate², N·m/s
  float fastest_arm = 0;  ///< the square of the highest rate of any one joint's, 1/s²
  float fastest = 0;      ///< the same with that of any body, 1/s²
};

}  // namespace mulli
