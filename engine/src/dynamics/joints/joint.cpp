#include "dynamics/joints/joint.hpp"

#include "dynamics/joints/jacobian.hpp"

namespace mulli {
namespace {

/// Returns the point that the arm starts from. The solver has one unrotated body for everything that does not move, so
/// a frame on such a body is given as it stands in the world, with no arm.
dvec3 set_frame(const BodyFrame& end, vec3& arm, quat& frame) {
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

quat solver_rotation(const BodyFrame& end) {
  return end.moves ? end.body.rotation * end.body.principal_axes : kNoRotation;
}

/// Sums each row's direction times `load_of(row)`, on the second body and about its anchor.
template <class LoadOf>
JointReaction sum_rows(const Joint& joint, const BodyFrame& first, const BodyFrame& second, const LoadOf& load_of) {
  JointRecord record = joint.record;
  set_frames(record, first, second);
  Jacobian jacobian;
  evaluate_rows(joint.kind, record, {solver_rotation(first), solver_rotation(second)}, jacobian);
  JointReaction sum;
  for (int index = 0; index < joint.layout().count; ++index) {
    const JacobianRow& row = jacobian.rows[index];
    if (joint.layout().rows[index].linear()) {
      sum.force += row.linear * load_of(index);
    } else {
      sum.torque += row.angular_b * load_of(index);
    }
  }
  return sum;
}

}  // namespace

void set_frames(JointRecord& record, const BodyFrame& first, const BodyFrame& second) {
  record.offset = set_frame(second, record.arm_b, record.frame_b) - set_frame(first, record.arm_a, record.frame_a);
}

// The response is the Schur complement of the locked rows in J·M⁻¹·Jᵀ.
void set_spring_response(Joint& joint, const BodyFrame& first, const BodyFrame& second, bool planar) {
  Jacobian jacobian;
  evaluate_rows(joint.kind, joint.record, {solver_rotation(first), solver_rotation(second)}, jacobian);
  const auto inertia_of = [&](const Body& body) { return body.dynamic() ? inverse_inertia(body, planar) : mat3(0); };
  const mat3 inertia_a = inertia_of(first.body);
  const mat3 inertia_b = inertia_of(second.body);
  const int last = joint.layout().locked;
  std::array<std::array<double, kMaxJointRows>, kMaxJointRows> matrix{};
  for (int i = 0; i <= last; ++i) {
    const JacobianRow& row = jacobian.rows[i];
    for (int j = 0; j <= i; ++j) {
      const JacobianRow& other = jacobian.rows[j];
      matrix[i][j] = glm::dot(row.linear, other.linear) * (first.body.inverse_mass + second.body.inverse_mass) +
                     glm::dot(row.angular_a, inertia_a * other.angular_a) +
                     glm::dot(row.angular_b, inertia_b * other.angular_b);
    }
    matrix[i][i] *= 1 + 1e-6;  // This keeps the pivots above their rounding.
  }
  for (int k = 0; k < last; ++k) {
    for (int i = k + 1; i <= last && matrix[k][k] > 0; ++i) {
      for (int j = k + 1; j <= i; ++j) matrix[i][j] -= matrix[i][k] * matrix[j][k] / matrix[k][k];
    }
  }
  joint.record.free[0].response = static_cast<float>(std::max(matrix[last][last], 0.0));
}

void set_free_rows(Joint& joint) {
  const JointDef& def = joint.def;
  const JointLayout& layout = joint.layout();
  joint.record.middle = def.limits ? (def.limits->min + def.limits->max) / 2 : def.rest;
  for (int index = 0; index < layout.free(); ++index) {
    FreeRow& row = joint.record.free[index];
    if (layout.rows[layout.locked + index].measure == RowMeasure::Cone) {
      row.upper = def.cone.value_or(kHuge);
    } else if (index == 0) {
      row.lower = def.limits ? def.limits->min : -kHuge;
      row.upper = def.limits ? def.limits->max : kHuge;
      row.stiffness = def.stiffness;
      row.damping = def.damping;
      row.rest = def.rest;
      row.motor_speed = def.motor_speed;
      row.motor_force = def.motor_force;
    }
  }
}

float joint_coordinate(const Joint& joint, const BodyFrame& first, const BodyFrame& second) {
  const quat to_first = glm::conjugate(first.world_rotation());
  if (joint.layout().slides()) return (to_first * vec3(second.world_position() - first.world_position())).x;
  const quat relative = to_first * second.world_rotation();
  return joint.record.middle + std::remainder(2 * std::atan2(relative.x, relative.w) - joint.record.middle, 2 * kPi);
}

int count_turns(const Joint& hinge, float angle, float advance) {
  constexpr double kMostTurns = 2e9;
  const double turns = hinge.def.turns + std::round((double{hinge.angle} + advance - angle) / (2 * kPi));
  return std::abs(turns) < kMostTurns ? static_cast<int>(turns) : hinge.def.turns;
}

JointReaction joint_reaction(const Joint& joint, const BodyFrame& first, const BodyFrame& second, JointLoads loads) {
  const int locked = joint.layout().locked;
  return sum_rows(joint, first, second, [&](int row) {
    if (row < locked) return joint.record.locked_loads[row];
    const FreeRow& free = joint.record.free[row - locked];
    return loads == JointLoads::All ? free.load() : free.limit_load();
  });
}

JointReaction limit_impulse(const Joint& joint, const BodyFrame& first, const BodyFrame& second) {
  const int locked = joint.layout().locked;
  return sum_rows(joint, first, second,
                  [&](int row) { return row < locked ? 0 : joint.record.free[row - locked].limit_impulse; });
}

}  // namespace mulli
