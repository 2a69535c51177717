#include "dynamics/joints/freedoms.hpp"

#include <mulli/internal/freedoms.hpp>

#include <algorithm>

namespace mulli {
namespace {

FreedomDef own_settings(const JointDef& def, Freedom axis) {
  return {axis,     def.limits,   def.motor_speed, def.motor_force, def.stiffness, def.damping,
          def.rest, def.friction, def.motor_power, def.target,      def.ratchet};
}

FreedomDef wheel_settings(const JointDef& def, Freedom axis) {
  if (axis == Freedom::Y)
    return {.axis = axis, .limits = def.limits, .stiffness = def.stiffness, .damping = def.damping, .rest = def.rest};
  if (axis == Freedom::TurnY)
    return {.axis = axis, .motor_speed = def.steer_speed, .motor_force = def.steer_torque, .target = def.steer};
  return {.axis = axis,
          .motor_speed = def.motor_speed,
          .motor_force = def.motor_force,
          .friction = def.friction + def.brake,
          .motor_power = def.motor_power,
          .target = def.target,
          .ratchet = def.ratchet};
}

}  // namespace

bool has_freedom(const JointDef& def, Freedom axis) {
  using enum Freedom;
  switch (def.type) {
    case JointType::Ball: return !is_slide(axis);
    case JointType::Hinge: return axis == TurnX;
    case JointType::Slider: return axis == X;
    case JointType::Weld: return false;
    case JointType::General: return std::ranges::count(def.freedoms, axis, &FreedomDef::axis) > 0;
    case JointType::Cylindrical: return axis == X || axis == TurnX;
    case JointType::Universal: return axis == TurnY || axis == TurnZ;
    case JointType::Planar: return axis == Y || axis == Z || axis == TurnX;
    case JointType::Wheel: return axis == Y || axis == TurnX || axis == TurnY;
  }
  return false;
}

FreedomDef settings_of(const JointDef& def, Freedom axis) {
  if (!has_freedom(def, axis)) return {.axis = axis, .limits = Range{}};
  if (def.type == JointType::Wheel) return wheel_settings(def, axis);
  if (has_motor(def.type)) return own_settings(def, axis);
  if (def.type == JointType::Ball) return {.axis = axis, .limits = axis == Freedom::TurnX ? def.limits : std::nullopt};
  const auto listed = std::ranges::find(def.freedoms, axis, &FreedomDef::axis);
  return listed != def.freedoms.end() ? *listed : FreedomDef{axis};
}

std::vector<FreedomDef> internal::freedoms_of(const JointDef& def) {
  using enum Freedom;
  std::vector<FreedomDef> all;
  for (const Freedom axis : {X, Y, Z, TurnX, TurnY, TurnZ}) {
    if (has_freedom(def, axis)) all.push_back(settings_of(def, axis));
  }
  return all;
}

bool needs_machine_rows(const JointDef& def) {
  if (is_general(def.type) || (def.friction > 0 && def.type != JointType::Weld)) return true;
  return has_motor(def.type) && (def.target || def.ratchet != Ratchet::None || def.motor_power != kUnlimited);
}

}  // namespace mulli
