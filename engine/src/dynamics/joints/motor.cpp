// How a servo and a limit on power set the speed and the force of a motor.
#include "dynamics/joints/record.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A servo closes the last of its error with this time constant, s. A shorter one would ring under a limited force.
constexpr float kServoTime = 0.02F;

}  // namespace

// With the deceleration a, a speed of √(2·a·e) can be stopped within the error e. The servo keeps to half of the a that
// its force gives the joint's own two bodies, which leaves it a margin for what else they carry.
float MachineRow::aimed_speed(float coordinate, bool angular, float h) const {
  if (!servo) return motor_speed;
  const auto error = static_cast<float>(target - (angular ? unwrapped(coordinate, branch) : coordinate));
  const float stoppable = std::sqrt(motor_force * response * std::abs(error));
  return std::copysign(std::min({std::abs(motor_speed), stoppable, std::abs(error) / std::max(kServoTime, h)}), error);
}

// At rest P/v is unbounded. There the force is the one that gives the joint's own two bodies the energy P·t in the time
// t. A heavier load takes less energy from that force, so the force may also be twice that of the last step.
float MachineRow::force_within_power(float speed, float time) const {
  const float from_rest = response > 0 ? std::sqrt(2 * motor_power / (response * time)) : kHuge;
  const float force = std::min(motor_force, std::max(from_rest, 2 * std::abs(motor_load)));
  return force * speed > motor_power ? motor_power / speed : force;
}

}  // namespace mulli
