#pragma once

// What the solvers read and write of a joint or link. The SIMD kernels move groups of four floats to and from their
// lanes together, so the order of the members matters.

#include "dynamics/joints/kinds.hpp"
#include "dynamics/records.hpp"

namespace mulli {

/// The settings and loads of one row that is not locked. Lengths and forces become angles and torques on an angular
/// row.
struct FreeRow {
  float lower = -kHuge;  ///< m
  float upper = kHuge;   ///< m
  float stiffness = 0;   ///< N/m
  float damping = 0;     ///< N·s/m

  float rest = 0;         ///< the coordinate at which the spring is slack, m
  float motor_speed = 0;  ///< m/s
  float motor_force = 0;  ///< the most that the motor gives, N
  float response = 0;  ///< of a row with a spring: its rate for a unit impulse, on the joint's two bodies alone, 1/kg

  // These are loads, as in JointRecord, N. Those of the limits are never negative.
  float lower_load = 0;
  float upper_load = 0;
  float spring_load = 0;
  float motor_load = 0;

  // These are sums over the last step, N·s.
  float limit_impulse = 0;
  float motor_impulse = 0;
  std::array<float, 2> unused_impulses{};

  [[nodiscard]] float limit_load() const { return lower_load - upper_load; }
  [[nodiscard]] float load() const { return limit_load() + spring_load + motor_load; }
};

/// A joint or link for one step. Arms and frames are in the principal axes of their bodies. A positive load pushes a
/// row's coordinate up. Loads are kept as forces. The direct solver stores their means over the last step, and the
/// iterative one those of its last sub-step, with which it warm-starts the next step.
struct JointRecord {
  vec3 arm_a{0};          ///< from a's centre of mass to its anchor, m
  float length = 0;       ///< of a link at the start of the step, m
  vec3 arm_b{0};          ///< m
  float length_rate = 0;  ///< how fast a muscle changes that length, m/s
  vec3 offset{0};         ///< from a's centre of mass to b's at the start of the step, m
  float middle = 0;       ///< angles are measured within half a turn of this one, rad
  /// N or N·m. A plain ball joint needs nothing past the fourth, where the first cache line ends.
  std::array<float, kMaxJointRows> locked_loads{};
  float mean_load = 0;  ///< of a rod or cable over the last step, N
  float demand = 0;     ///< the sub-steps that its mechanism asks for
  quat frame_a = kNoRotation;
  quat frame_b = kNoRotation;
  std::array<FreeRow, JointKinds::kMaxFreeRows> free{};
  float turn_rate = 0;                  ///< the rate by which its mechanism divides its sub-steps, rad/s
  std::array<Flywheel, 3> flywheels{};  ///< of a link, along the world's axes

  void copy_loads(const JointRecord& from) {
    locked_loads = from.locked_loads;
    mean_load = from.mean_load;
    demand = from.demand;
    turn_rate = from.turn_rate;
    flywheels = from.flywheels;
    for (std::size_t index = 0; index < free.size(); ++index) {
      FreeRow& row = free[index];
      const FreeRow& other = from.free[index];
      row.lower_load = other.lower_load;
      row.upper_load = other.upper_load;
      row.spring_load = other.spring_load;
      row.motor_load = other.motor_load;
      row.limit_impulse = other.limit_impulse;
      row.motor_impulse = other.motor_impulse;
    }
  }

  void clear_loads() { copy_loads({}); }
};

}  // namespace mulli
