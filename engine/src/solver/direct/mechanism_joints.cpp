#include "solver/direct/mechanism_joints.hpp"

#include "solver/direct/joint_rows.hpp"

namespace mulli {
namespace {

/// Returns the arm of a's rows. The axes of a slider turn with a, which lengthens that arm by the gap.
vec3 lever_a(const JointLayout& layout, const Jacobian& jacobian) {
  return layout.rows[0].measure == RowMeasure::Axis ? jacobian.arm_a + jacobian.gap : jacobian.arm_a;
}

/// Guesses the state of a row with a bounded force from its load in the last step.
RowState guess_state(float load, float most) {
  if (!(std::abs(load) > 0.99F * most)) return RowState::Holding;
  return load > 0 ? RowState::AtUpper : RowState::AtLower;
}

}  // namespace

void MechanismJoints::add_joint(const Edge& edge, MechanismBodies& bodies, std::vector<NodePair>& pairs) {
  auto* record = static_cast<JointRecord*>(edge.record);
  JointState& joint =
      joints_.emplace_back(JointState{record, edge.kind, bodies.node_of(edge.a), bodies.node_of(edge.b)});
  const JointLayout& layout = layout_of(joint.kind);
  if (layout.is_link()) joint.link = link_count_++;
  const float size = glm::length(record->arm_a) + glm::length(record->arm_b) + glm::length(record->offset);
  joint.tolerance = kTolerance * std::max(size / 2, kSmallestJoint);
  joint.first_free = count_of(free_states_);
  joint.machine = !record->machine_rows.empty();
  for (int row = 0; row < layout.free(); ++row) {
    const FreeRow& free = record->free_row(row);
    motor_load_ = std::max(motor_load_, std::abs(free.motor_load));
    free_states_.push_back({free.lower_load > 0, free.upper_load > 0, guess_state(free.motor_load, free.motor_force)});
    if (joint.machine)
      free_states_.back().friction =
          guess_state(record->machine_rows[row].friction_load, record->machine_rows[row].friction);
  }
  if (joint.machine) {
    has_machines_ = true;
    record->work = {};
    record->ball_torque = vec3(0);
  }
  if (bodies.is_dynamic(joint.a) && bodies.is_dynamic(joint.b)) pairs.emplace_back(joint.a - 1, joint.b - 1);
}

void MechanismJoints::reset(const WorldState& state, std::span<Edge* const> edges, bool has_loops,
                            MechanismBodies& bodies, std::vector<NodePair>& pairs) {
  joints_.clear();
  free_states_.clear();
  transmissions_.clear();
  link_count_ = 0;
  has_loops_ = has_loops;
  has_machines_ = false;
  motor_load_ = 0;
  for (const Edge* edge : edges) {
    if (edge->kind != RowKind::Transmission) {
      add_joint(*edge, bodies, pairs);
    } else if (edge->index == 0) {
      transmissions_.add(*static_cast<Transmission*>(edge->record), state, bodies, pairs, link_count_);
      has_machines_ = true;
    }
  }
  if (has_machines_) bodies.keep_solved_velocities();
}

void MechanismJoints::couple(const BlockMatrix& matrix, const MechanismBodies& bodies) {
  for (JointState& joint : joints_) joint.coupling = bodies.coupling(matrix, std::array{joint.a, joint.b});
  transmissions_.couple(matrix, bodies);
}

void MechanismJoints::load_flywheels(GeometricDamping& damping) const {
  for (const JointState& joint : joints_) {
    if (joint.link != kNone) damping.flywheels_of_link(joint.link) = joint.record->flywheels;
  }
  transmissions_.load_flywheels(damping);
}

void MechanismJoints::evaluate(const MechanismBodies& bodies, float time) {
  for (JointState& joint : joints_) {
    evaluate_rows(joint.kind, *joint.record,
                  {bodies.rotation(joint.a).rotation, bodies.rotation(joint.b).rotation,
                   bodies.motion(joint.b).travel - bodies.motion(joint.a).travel, time},
                  joint.jacobian);
  }
  transmissions_.evaluate(bodies, time);
}

float MechanismJoints::position_error() const {
  float largest = transmissions_.position_error();
  for (const JointState& joint : joints_) {
    const JointLayout& layout = layout_of(joint.kind);
    for (int row = 0; row < layout.count; ++row) {
      const float value = joint.jacobian.rows[row].value;
      float error = std::abs(value);
      if (row >= layout.locked) {
        const FreeRow& free = joint.record->free_row(row - layout.locked);
        error = std::max(free.lower - value, value - free.upper);
      }
      const float tolerance = tolerance_of(layout.rows[row], joint.tolerance);
      if (error > largest * tolerance) largest = error / tolerance;
    }
  }
  return largest;
}

bool MechanismJoints::is_strained(const RowSystem& system, float h) const {
  Strain strain;
  transmissions_.add_strain(system, h, strain);
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const SystemRow& row = system.rows[index];
    if (row.impulse == 0) continue;
    const JointState& joint = joints_[tags_[index].joint];
    strain.add(row, h / tolerance_of(layout_of(joint.kind).rows[tags_[index].row], joint.tolerance));
  }
  return strain.remaining > std::max(strain.asked / 2, 1.0);
}

// The linear rows of a joint are at right angles to each other.
void MechanismJoints::add_loads(const RowSystem* system, GeometricDamping& damping) {
  std::size_t next = 0;
  for (std::uint32_t index = 0; index < joints_.size(); ++index) {
    JointState& joint = joints_[index];
    const JointLayout& layout = layout_of(joint.kind);
    double squared = 0;
    for (; system != nullptr && next < tags_.size() && tags_[next].joint == index; ++next) {
      if (tags_[next].role != Role::BallFriction && layout.rows[tags_[next].row].linear())
        squared += system->rows[next].impulse * system->rows[next].impulse;
    }
    joint.impulse = static_cast<float>(std::sqrt(squared));
    const Jacobian& jacobian = joint.jacobian;
    const bool pinned = layout.rows[0].measure == RowMeasure::Point;
    damping.add_load(joint.a, lever_a(layout, jacobian), joint.impulse, pinned ? joint.b : kNone, jacobian.arm_b);
    damping.add_load(joint.b, jacobian.arm_b, joint.impulse, pinned ? joint.a : kNone, jacobian.arm_a);
    if (joint.link == kNone) continue;
    damping.add_link_load(joint.link, joint.coupling, {joint.a, joint.b}, {jacobian.arm_a, jacobian.arm_b},
                          jacobian.gap, joint.impulse);
  }
  transmissions_.add_loads(system, damping);
}

void MechanismJoints::aim_at_solution(RowSystem& system) const {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    SystemRow& row = system.rows[index];
    if (tags_[index].role <= Role::Upper && row.state == RowState::Holding) row.target = row.rate();
  }
  transmissions_.aim_at_solution(system);
}

bool MechanismJoints::update_motor_load(const RowSystem& system, float h) {
  bool yields = false;
  const float allowed = 4 * motor_load_;
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const SystemRow& row = system.rows[index];
    if (tags_[index].role == Role::Motor)
      motor_load_ = std::max(motor_load_, static_cast<float>(std::abs(row.impulse)) / h);
    yields = yields || (tags_[index].role <= Role::Upper && std::abs(row.impulse) > row.gain * kStalledSpeed);
  }
  return yields && motor_load_ > allowed;
}

void MechanismJoints::keep_states(const RowSystem& system) {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const auto [joint, row, role] = tags_[index];
    if (role == Role::Locked || role == Role::Spring || role == Role::BallFriction) continue;
    FreeRowState& free = free_state(joints_[joint], row - layout_of(joints_[joint].kind).locked);
    const RowState state = system.rows[index].state;
    if (role == Role::Motor || role == Role::Friction) {
      (role == Role::Motor ? free.motor : free.friction) = state;
    } else {
      (role == Role::Lower ? free.at_lower : free.at_upper) = state == RowState::Holding;
    }
  }
  transmissions_.keep_states(system);
}

void MechanismJoints::add_impulses(const RowSystem& system, double share) {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    JointState& joint = joints_[tags_[index].joint];
    const auto impulse = static_cast<float>(system.rows[index].impulse * share);
    const int free = tags_[index].row - layout_of(joint.kind).locked;
    if (tags_[index].role == Role::BallFriction) {
      joint.record->ball_torque[tags_[index].row] += impulse;  // `store` turns the sum into a mean
    } else if (free < 0) {
      joint.locked_impulses[tags_[index].row] += impulse;
    } else {
      free_state(joint, free).impulses[static_cast<std::size_t>(tags_[index].role)] += impulse;
    }
  }
  transmissions_.add_impulses(system, share);
}

// An impulse P that acts while a rate goes from u₀ to u₁ does the work P·(u₀ + u₁)/2. A motor that aims at no speed is
// a brake. Of a spring's impulse only the damper's part counts, since the rest is stored.
void MechanismJoints::add_row_work(const Tag& tag, double impulse, const MechanismBodies& bodies, const SubStep& step) {
  const JointState& joint = joints_[tag.joint];
  const JacobianRow row = tag.role == Role::BallFriction ? spin_row(tag.row) : joint.jacobian.rows[tag.row];
  const float rate = rate_of(row, bodies.velocity(joint.a), bodies.velocity(joint.b));
  const float mean = (rate_of(row, bodies.solved_velocity(joint.a), bodies.solved_velocity(joint.b)) + rate) / 2;
  const float work = static_cast<float>(impulse) * mean;
  ConstraintWork& sums = joint.record->work;
  if (tag.role <= Role::Upper) {
    sums.impacts -= work;
  } else if (tag.role >= Role::Friction) {
    sums.friction -= work;
  } else if (const MachineRow& free = joint.record->machine_rows[tag.row - layout_of(joint.kind).locked];
             tag.role == Role::Spring) {
    sums.damping += free.damping * rate * mean * step.weight * step.h;
  } else {
    free.motor_speed != 0 ? sums.motors += work : sums.friction -= work;
  }
}

void MechanismJoints::add_work(const RowSystem& system, MechanismBodies& bodies, const SubStep& step) {
  if (!has_machines_) return;
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    if (joints_[tags_[index].joint].machine && tags_[index].role != Role::Locked)
      add_row_work(tags_[index], system.rows[index].impulse, bodies, step);
  }
  transmissions_.add_work(system, bodies);
  bodies.keep_solved_velocities();
}

MechanismJoints::Turning MechanismJoints::measure_turning(const MechanismBodies& bodies, double action) {
  TurningSums sums{action};
  transmissions_.add_turning(bodies, sums);
  auto [levers, turning, fastest_arm, fastest] = sums;
  for (JointState& joint : joints_) {
    const Jacobian& jacobian = joint.jacobian;
    const Motion a = bodies.velocity(joint.a);
    const Motion b = bodies.velocity(joint.b);
    float lever = 1e-9F;
    float weighted = 0;
    const auto add = [&](const vec3& arm, const vec3& velocity) {
      const float squared = length_squared(arm);
      if (squared < 1e-12F) return;
      const float length = std::sqrt(squared);
      lever += length;
      weighted += length_squared(velocity) / length;
    };
    const vec3 arm_a = lever_a(layout_of(joint.kind), jacobian);
    add(arm_a, glm::cross(a.angular, arm_a));
    add(jacobian.arm_b, glm::cross(b.angular, jacobian.arm_b));
    if (joint.link != kNone)
      add(jacobian.gap, glm::cross(jacobian.rows[0].linear, b.at(jacobian.arm_b) - a.at(jacobian.arm_a)));
    joint.turning = weighted / lever;
    levers += joint.impulse * lever;
    turning += joint.impulse * weighted;
    if (lever > joint.tolerance / kTolerance / 100) fastest_arm = std::max(fastest_arm, joint.turning);
    fastest = std::max({fastest, joint.turning, length_squared(a.angular), length_squared(b.angular)});
  }
  const auto rate = [sum = turning](double over) { return static_cast<float>(over > 0 ? std::sqrt(sum / over) : 0); };
  return {std::sqrt(fastest), std::sqrt(fastest_arm), rate(levers), rate(2 * action)};
}

// This is one Newton step of SHAKE. It cancels the error that this drift would add, and takes back a little of what
// earlier steps have left. A larger error is left to the solve for positions, since through velocities it adds energy.
bool MechanismJoints::aim_at_prediction(RowSystem& system, const MechanismBodies& bodies, const SubStep& step) {
  bool opens = transmissions_.aim_at_prediction(system, bodies, step);
  Jacobian predicted;
  std::uint32_t evaluated = kNone;
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const Tag& tag = tags_[index];
    if (tag.role > Role::Upper) continue;
    const JointState& joint = joints_[tag.joint];
    if (std::exchange(evaluated, tag.joint) != tag.joint) {
      evaluate_rows(joint.kind, *joint.record,
                    {bodies.predicted_rotation(joint.a), bodies.predicted_rotation(joint.b),
                     bodies.predicted_travel(joint.b) - bodies.predicted_travel(joint.a), step.time + step.h},
                    predicted);
    }
    SystemRow& row = system.rows[index];
    const double mean_rate = (predicted.rows[tag.row].value - joint.jacobian.rows[tag.row].value) / step.h;
    double error = mean_rate - row.rate();
    // An angle that has wrapped round, or passed a singularity, says nothing about the drift.
    if (!layout_of(joint.kind).rows[tag.row].linear() && std::abs(error) * step.h > square(kShakeAngle)) continue;
    const float tolerance = tolerance_of(layout_of(joint.kind).rows[tag.row], joint.tolerance);
    opens = opens || std::abs(error) > kNegligibleOpening * tolerance;
    if (tag.row < layout_of(joint.kind).locked)
      error += std::clamp(joint.jacobian.rows[tag.row].value, -tolerance, tolerance) / (4 * step.h);
    row.target -= error / (1 + square(joint.turning * square(step.h / kShakeAngle)));
  }
  return opens;
}

float MechanismJoints::stored_turn_rate() const {
  float rate = transmissions_.stored_turn_rate();
  for (const JointState& joint : joints_) rate = std::max(rate, joint.record->turn_rate);
  return rate;
}

void MechanismJoints::store(GeometricDamping& damping, float dt, float demand, float turn_rate) {
  for (const JointState& joint : joints_) {
    JointRecord& record = *joint.record;
    const JointLayout& layout = layout_of(joint.kind);
    record.demand = demand;
    record.turn_rate = turn_rate;
    for (int row = 0; row < layout.locked; ++row) record.locked_loads[row] = joint.locked_impulses[row] / dt;
    for (int row = 0; row < layout.free(); ++row) {
      const auto [locked, lower, upper, spring, motor, friction] = free_state(joint, row).impulses;
      FreeRow& free = record.free_row(row);
      free.lower_load = (lower + std::max(locked, 0.0F)) / dt;
      free.upper_load = -(upper + std::min(locked, 0.0F)) / dt;
      free.spring_load = spring / dt;
      free.motor_load = motor / dt;
      free.limit_impulse = locked + lower + upper;
      free.motor_impulse = motor;
      if (joint.machine) record.machine_rows[row].friction_load = friction / dt;
    }
    if (joint.machine) record.ball_torque /= dt;
    if (joint.link == kNone) continue;
    record.mean_load = layout.locked > 0 ? record.locked_loads[0] : record.free[0].limit_load();
    record.flywheels = damping.flywheels_of_link(joint.link);
  }
  transmissions_.store(damping, dt, demand, turn_rate);
}

}  // namespace mulli
