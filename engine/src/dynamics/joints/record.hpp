#pragma once

// What the solvers read and write of a joint or link. The SIMD kernels move groups of four floats to and from their
// lanes together, so the order of the members matters.

#include "dynamics/joints/kinds.hpp"
#include "dynamics/records.hpp"

#include <vector>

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

  void copy_loads(const FreeRow& from) {
    lower_load = from.lower_load;
    upper_load = from.upper_load;
    spring_load = from.spring_load;
    motor_load = from.motor_load;
    limit_impulse = from.limit_impulse;
    motor_impulse = from.motor_impulse;
  }
};

/// A free row with what only the direct solver supports: dry friction, a servo, a limit on power and a ratchet.
struct MachineRow : FreeRow {
  float friction = 0;         ///< the most that it resists with, N
  float motor_power = kHuge;  ///< W
  float target = 0;           ///< of a servo, less the whole turns that the joint has made, m
  float branch = 0;           ///< a servo measures an angle within half a turn of this one, rad
  bool servo = false;
  Ratchet ratchet = Ratchet::None;
  float friction_load = 0;  ///< the mean over the last step, N

  /// Returns the speed that the motor aims for, m/s. `h` is the sub-step, s.
  [[nodiscard]] float aimed_speed(float coordinate, bool angular, float h) const;
  /// Returns the most force that the motor's power allows it at a speed that is positive in the direction of that force
  /// (m/s), when it acts for a time (s). N
  [[nodiscard]] float force_within_power(float speed, float time) const;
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
  std::array<FreeRow, kMaxSweptFreeRows> free{};
  float turn_rate = 0;                  ///< the rate by which its mechanism divides its sub-steps, rad/s
  std::array<Flywheel, 3> flywheels{};  ///< of a link, along the world's axes
  /// If there are any, these take the place of `free`, and the iterative solver never gets the joint.
  std::vector<MachineRow> machine_rows;
  float ball_friction = 0;  ///< the most that a ball joint's friction resists with, N·m
  vec3 ball_torque{0};      ///< the mean torque of that friction on b over the last step, N·m
  ConstraintWork work;      ///< of the machine rows

  [[nodiscard]] const FreeRow& free_row(int index) const {
    return machine_rows.empty() ? free[index] : machine_rows[index];
  }
  [[nodiscard]] FreeRow& free_row(int index) { return machine_rows.empty() ? free[index] : machine_rows[index]; }

  void copy_loads(const JointRecord& from) {
    locked_loads = from.locked_loads;
    mean_load = from.mean_load;
    demand = from.demand;
    turn_rate = from.turn_rate;
    flywheels = from.flywheels;
    ball_torque = from.ball_torque;
    work = from.work;
    for (std::size_t index = 0; index < free.size(); ++index) free[index].copy_loads(from.free[index]);
    for (std::size_t index = 0; index < machine_rows.size(); ++index) {
      const MachineRow other = index < from.machine_rows.size() ? from.machine_rows[index] : MachineRow{};
      machine_rows[index].copy_loads(other);
      machine_rows[index].friction_load = other.friction_load;
    }
  }

  void clear_loads() { copy_loads({}); }
};

}  // namespace mulli
