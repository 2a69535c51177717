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

/// Returns the rows that a kind of joint would have between a joint's frames as they are now.
Jacobian jacobian_of(RowKind kind, const Joint& joint, const BodyFrame& first, const BodyFrame& second) {
  JointRecord record{.middle = joint.record.middle};
  set_frames(record, first, second);
  Jacobian jacobian;
  evaluate_rows(kind, record, {solver_rotation(first), solver_rotation(second)}, jacobian);
  return jacobian;
}

/// The Jacobian is that of a general joint.
const JacobianRow& row_for(const Jacobian& jacobian, Freedom axis) { return jacobian.rows[static_cast<int>(axis)]; }

/// Takes the index of a free row that is not a cone.
Freedom freedom_of(const Joint& joint, int index) {
  return joint.layout().is_general() ? static_cast<Freedom>(index) : main_freedom(joint.def.type);
}

float friction_load(const Joint& joint, int index) {
  return joint.machine ? joint.record.machine_rows[index].friction_load : 0;
}

void set_row(FreeRow& row, const FreedomDef& def) {
  row.lower = def.limits ? def.limits->min : -kHuge;
  row.upper = def.limits ? def.limits->max : kHuge;
  row.stiffness = def.stiffness;
  row.damping = def.damping;
  row.rest = def.rest;
  row.motor_speed = def.motor_speed;
  row.motor_force = def.motor_force;
}

void set_machine_row(MachineRow& row, const FreedomDef& def) {
  row.motor_force = std::min(def.motor_force, kHuge);
  row.friction = def.friction;
  row.motor_power = std::min(def.motor_power, kHuge);
  row.servo = def.target.has_value();
  row.target = row.branch = def.target.value_or(0);
  row.ratchet = def.ratchet;
}

/// Motors take no part in impacts or in correcting positions. So steering of unlimited torque is locked once it has
/// arrived.
void lock_steering(Joint& wheel, const Jacobian& jacobian) {
  constexpr float kArrived = 1e-3F;  // rad
  const float error = row_for(jacobian, Freedom::TurnY).value - wheel.def.steer;
  const bool locked = wheel.def.steer_torque == kUnlimited && std::abs(error) < kArrived;
  MachineRow& row = wheel.record.machine_rows[static_cast<int>(Freedom::TurnY)];
  row.lower = locked ? wheel.def.steer : -kHuge;
  row.upper = locked ? wheel.def.steer : kHuge;
}

/// Returns a free row's rate for a unit impulse, which is the Schur complement of the locked rows in J·M⁻¹·Jᵀ, 1/kg.
float response_of(const Joint& joint, const Jacobian& jacobian, int free_row, const Body& a, const Body& b,
                  bool planar) {
  const auto inertia_of = [&](const Body& body) { return body.dynamic() ? inverse_inertia(body, planar) : mat3(0); };
  const mat3 inertia_a = inertia_of(a);
  const mat3 inertia_b = inertia_of(b);
  const JointLayout& layout = joint.layout();
  std::array<int, kMaxJointRows> order{};
  int last = 0;
  for (int row = 0; row < layout.count; ++row) {
    const FreeRow* free = row < layout.locked ? nullptr : &joint.record.free_row(row - layout.locked);
    if (row != free_row && (free == nullptr || free->lower == free->upper)) order[last++] = row;
  }
  order[last] = free_row;
  std::array<std::array<double, kMaxJointRows>, kMaxJointRows> matrix{};
  for (int i = 0; i <= last; ++i) {
    const JacobianRow& row = jacobian.rows[order[i]];
    for (int j = 0; j <= i; ++j) {
      const JacobianRow& other = jacobian.rows[order[j]];
      matrix[i][j] = glm::dot(row.linear, other.linear) * (a.inverse_mass + b.inverse_mass) +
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
  return static_cast<float>(std::max(matrix[last][last], 0.0));
}

/// Sums each row's direction times `load_of(row)`, on the second body and about its anchor.
template <class LoadOf>
JointReaction sum_rows(const Joint& joint, const BodyFrame& first, const BodyFrame& second, const LoadOf& load_of) {
  const Jacobian jacobian = jacobian_of(joint.kind, joint, first, second);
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

void set_spring_response(Joint& joint, const BodyFrame& first, const BodyFrame& second, bool planar) {
  Jacobian jacobian;
  evaluate_rows(joint.kind, joint.record, {solver_rotation(first), solver_rotation(second)}, jacobian);
  joint.record.free[0].response = response_of(joint, jacobian, joint.layout().locked, first.body, second.body, planar);
}

void prepare_machine_rows(Joint& joint, const BodyFrame& first, const BodyFrame& second, bool planar) {
  if (!joint.layout().driven()) return;
  Jacobian jacobian;
  evaluate_rows(joint.kind, joint.record, {solver_rotation(first), solver_rotation(second)}, jacobian);
  if (joint.def.type == JointType::Wheel) lock_steering(joint, jacobian);
  for (int index = 0; index < joint.layout().free(); ++index) {
    MachineRow& row = joint.record.machine_rows[index];
    if (row.stiffness > 0 || row.servo || row.motor_power < kHuge)
      row.response = response_of(joint, jacobian, joint.layout().locked + index, first.body, second.body, planar);
    if (!row.servo || freedom_of(joint, index) != Freedom::TurnX) continue;
    row.target =
        static_cast<float>(*settings_of(joint.def, Freedom::TurnX).target - glm::two_pi<double>() * joint.def.turns);
    row.branch = joint.angle;
  }
}

void set_free_rows(Joint& joint) {
  const JointLayout& layout = joint.layout();
  JointRecord& record = joint.record;
  joint.machine = needs_machine_rows(joint.def);
  record.machine_rows.resize(joint.machine ? layout.free() : 0);
  record.ball_friction = joint.def.type == JointType::Ball ? joint.def.friction : 0;
  const FreedomDef main = layout.is_general() ? settings_of(joint.def, Freedom::TurnX)
                                              : FreedomDef{.limits = joint.def.limits, .rest = joint.def.rest};
  record.middle = main.limits ? (main.limits->min + main.limits->max) / 2 : main.rest;
  for (int index = 0; index < layout.free(); ++index) {
    if (layout.rows[layout.locked + index].measure == RowMeasure::Cone) {
      record.free_row(index).upper = joint.def.cone.value_or(kHuge);
      continue;
    }
    const FreedomDef def = settings_of(joint.def, freedom_of(joint, index));
    set_row(record.free_row(index), def);
    if (joint.machine) set_machine_row(record.machine_rows[index], def);
  }
}

float joint_coordinate(const Joint& joint, const BodyFrame& first, const BodyFrame& second) {
  if (joint.layout().is_general()) return row_for(jacobian_of(joint.kind, joint, first, second), Freedom::TurnX).value;
  const quat to_first = glm::conjugate(first.world_rotation());
  if (joint.layout().slides()) return (to_first * vec3(second.world_position() - first.world_position())).x;
  const quat relative = to_first * second.world_rotation();
  const auto angle = static_cast<float>(2 * arc_tangent(relative.x, relative.w));
  return joint.record.middle + std::remainder(angle - joint.record.middle, 2 * kPi);
}

FreedomState freedom_state(const Joint& joint, const BodyFrame& first, const BodyFrame& second, Freedom axis) {
  const JointLayout& layout = joint.layout();
  const JacobianRow row =
      row_for(jacobian_of(layout.is_general() ? joint.kind : kKindOf<GeneralJoint>, joint, first, second), axis);
  FreedomState state{row.value, glm::dot(row.linear, second.body.velocity - first.body.velocity) +
                                    glm::dot(row.angular_b, second.body.angular_velocity) -
                                    glm::dot(row.angular_a, first.body.angular_velocity)};
  if (!is_slide(axis)) state.friction_load = glm::dot(joint.record.ball_torque, row.angular_b);
  for (int index = 0; layout.driven() && index < layout.free(); ++index) {
    if (freedom_of(joint, index) != axis) continue;
    state.motor_load = joint.record.free_row(index).motor_load;
    state.spring_load = joint.record.free_row(index).spring_load;
    state.friction_load = friction_load(joint, index);
  }
  return state;
}

float machine_spring_energy(const Joint& joint, const BodyFrame& first, const BodyFrame& second) {
  const Jacobian jacobian = jacobian_of(joint.kind, joint, first, second);
  float energy = 0;
  for (int index = 0; index < joint.layout().sprung; ++index) {
    const MachineRow& row = joint.record.machine_rows[index];
    energy += row.stiffness * square(jacobian.rows[joint.layout().locked + index].value - row.rest) / 2;
  }
  return energy;
}

int count_turns(const Joint& hinge, float angle, float advance) {
  constexpr double kMostTurns = 2e9;
  const double turns = hinge.def.turns + std::round((double{hinge.angle} + advance - angle) / (2 * kPi));
  return std::abs(turns) < kMostTurns ? static_cast<int>(turns) : hinge.def.turns;
}

JointReaction joint_reaction(const Joint& joint, const BodyFrame& first, const BodyFrame& second, JointLoads loads) {
  const int locked = joint.layout().locked;
  JointReaction reaction = sum_rows(joint, first, second, [&](int row) {
    if (row < locked) return joint.record.locked_loads[row];
    const FreeRow& free = joint.record.free_row(row - locked);
    return loads == JointLoads::All ? free.load() + friction_load(joint, row - locked) : free.limit_load();
  });
  if (loads == JointLoads::All) reaction.torque += joint.record.ball_torque;
  return reaction;
}

JointReaction limit_impulse(const Joint& joint, const BodyFrame& first, const BodyFrame& second) {
  const int locked = joint.layout().locked;
  return sum_rows(joint, first, second,
                  [&](int row) { return row < locked ? 0 : joint.record.free_row(row - locked).limit_impulse; });
}

}  // namespace mulli
