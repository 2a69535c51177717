#include "dynamics/joints/joint.hpp"

namespace mulli {
namespace {

/// Returns the place that the arm starts from. The solver has one body, unturned, for all that is fixed, so a fixed
/// mount is given as it stands in the world.
dvec3 mount_end(const BodyFrame& end, vec3& arm, quat& frame) {
  if (!end.moves) {
    arm = vec3(0);
    frame = end.world_rotation();
    return end.world_position();
  }
  const quat to_principal = glm::conjugate(end.body.principal_axes);
  arm = to_principal * vec3(end.arm);
  frame = to_principal * end.rotation;
  return end.body.position;
}

}  // namespace

RowKind Joint::kind() const {
  switch (def.type) {
    case JointType::Ball: return def.limits || def.cone ? RowKind::LimitedBall : RowKind::Ball;
    case JointType::Hinge: return RowKind::Hinge;
    case JointType::Slider: return RowKind::Slider;
    case JointType::Weld: break;
  }
  return RowKind::Weld;
}

float Joint::force() const {
  // A slider's third direction is its free row, where the limits bear.
  const float third =
      def.type == JointType::Slider ? record.loads_middle[1] - record.loads_middle[2] : record.loads_low[2];
  return glm::length(vec3(record.loads_low[0], record.loads_low[1], third));
}

void mount(JointRecord& record, const BodyFrame& first, const BodyFrame& second) {
  record.offset = mount_end(second, record.arm_b, record.frame_b) - mount_end(first, record.arm_a, record.frame_a);
}

void set_drive(JointRecord& record, const JointDef& def) {
  record.lower = def.limits ? def.limits->min : -kHuge;
  record.upper = def.limits ? def.limits->max : kHuge;
  record.cone = def.cone.value_or(kHuge);
  record.middle = def.limits ? (def.limits->min + def.limits->max) / 2 : def.rest;
  record.stiffness = def.stiffness;
  record.damping = def.damping;
  record.rest = def.rest;
  record.speed = def.motor_speed;
  record.motor_force = def.motor_force;
}

float joint_coordinate(const Joint& joint, const BodyFrame& first, const BodyFrame& second) {
  const quat to_first = glm::conjugate(first.world_rotation());
  if (joint.def.type == JointType::Slider) return (to_first * vec3(second.world_position() - first.world_position())).x;
  const quat relative = to_first * second.world_rotation();
  return joint.record.middle + std::remainder(2 * std::atan2(relative.x, relative.w) - joint.record.middle, 2 * kPi);
}

}  // namespace mulli
