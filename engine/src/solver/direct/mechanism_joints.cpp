#include "solver/direct/mechanism_joints.hpp"

#include "solver/springs.hpp"

namespace mulli {
namespace {

/// A joint's gain over the mass of its mechanism. Under its weight it then creeps at 10⁻⁶·g·h, which leaves a long
/// truss rigid although its leverage multiplies that some 10⁴ times.
constexpr double kJointGain = 1e6;
/// A loop of hinges has more rows than freedoms, and can move only because its axes are exactly parallel. They are so
/// to about 10⁻⁵, which the full gain would turn into loads of many times the weight. So in a loop, angles get this.
constexpr double kLoopAngleGain = 1e3;

/// A motor that is stalled by a joint may push far harder than any weight. The joints' gains then rise until it moves
/// them no faster than this, m/s or rad/s. The motor's own gain stays under this share of the most that they can have.
constexpr double kStalledSpeed = 1e-3;
constexpr double kMotorShare = 1e-4;

/// The error of position that is left alone, in rad or as a share of a joint's arms. It is a hundred times their
/// rounding.
constexpr float kTolerance = 2e-5F;
/// A drift that opens a joint by no more than this many tolerances a second is left uncorrected.
constexpr float kNegligibleOpening = 2;  // 1/s

/// A limit that is nearer than this many tolerances counts as reached.
constexpr float kReached = 10;

/// A joint that has been torn open closes no faster than this in each iteration, m/s or rad/s.
constexpr float kMaxCorrection = 30;

/// SHAKE has no solution once an arm turns by a radian or so in a sub-step. From this angle on, its correction is faded
/// out, and the error is left to the solve for positions, which adds no speed. rad
constexpr float kShakeAngle = 0.3F;

float tolerance_of(const RowLayout& row, float length_tolerance) {
  return row.linear() ? length_tolerance : kTolerance;
}

/// Returns the arm of a's rows. The axes of a slider turn with a, which lengthens that arm by the gap.
vec3 lever_a(const JointLayout& layout, const Jacobian& jacobian) {
  return layout.rows[0].measure == RowMeasure::Axis ? jacobian.arm_a + jacobian.gap : jacobian.arm_a;
}

}  // namespace

class MechanismJoints::RowBuilder {
 public:
  MechanismJoints& owner;
  RowSystem& system;
  const MechanismBodies& bodies;
  const SubStep& step;
  Purpose purpose;
  std::uint32_t index;

  void add_all() {
    const int point_rows = layout().rows[0].measure == RowMeasure::Point ? 3 : 0;
    if (point_rows > 0) add_point();
    for (int row = point_rows; row < layout().locked; ++row) add_locked(row, value(row));
    for (int row = layout().locked; row < layout().count; ++row) {
      const RowLayout& mode = layout().rows[row];
      const FreeRow& free = joint().record->free[row - layout().locked];
      if (mode.has_lower_limit() && free.lower == free.upper) {
        add_locked(row, value(row) - free.lower);
        continue;
      }
      if (mode.has_lower_limit() && free.lower > -kHuge) add_limit(row, Role::Lower, value(row) - free.lower);
      if (mode.has_upper_limit() && free.upper < kHuge) add_limit(row, Role::Upper, free.upper - value(row));
      if (purpose != Purpose::Velocity || step.weight == 0) continue;
      if (mode.has_spring() && free.stiffness + free.damping > 0) add_spring(row, free);
      if (mode.has_motor() && free.motor_force > 0) add_motor(row, free);
    }
  }

 private:
  [[nodiscard]] const JointState& joint() const { return owner.joints_[index]; }
  [[nodiscard]] const JointLayout& layout() const { return layout_of(joint().kind); }
  [[nodiscard]] float value(int row) const { return joint().jacobian.rows[row].value; }
  [[nodiscard]] const FreeRowState& state(int row) const { return joint().free[row - layout().locked]; }

  SystemRow& add(int row, Role role) {
    owner.tags_.push_back({index, static_cast<std::uint8_t>(row), role});
    const JacobianRow& jacobian = joint().jacobian.rows[row];
    SystemRow& added = system.add_row(joint().coupling);
    bodies.add_term(system, added, joint().a, -jacobian.linear, -jacobian.angular_a, purpose);
    bodies.add_term(system, added, joint().b, jacobian.linear, jacobian.angular_b, purpose);
    if (purpose != Purpose::Position) added.fixed_rate -= joint().record->length_rate;
    bodies.make_rigid(system, added, gain(!layout().rows[row].linear()));
    return added;
  }

  [[nodiscard]] double gain(bool angular) const {
    return std::max((angular && owner.has_loops_ ? kLoopAngleGain : kJointGain) * bodies.scale(angular),
                    owner.motor_load_ * step.h * (1 / kStalledSpeed));
  }

  [[nodiscard]] float closing_rate(float error) const {
    return purpose == Purpose::Position ? std::clamp(-error / step.h, -kMaxCorrection, kMaxCorrection) : 0;
  }

  // Most rows are these three, and their Jacobians are mostly zeros.
  void add_point() {
    for (std::uint8_t row = 0; row < 3; ++row) {
      owner.tags_.push_back({index, row, Role::Locked});
      system.add_row(joint().coupling).target = closing_rate(value(row));
    }
    SystemRow* rows = &system.rows.back() - 2;
    bodies.set_point_terms(system, rows, joint().a, joint().jacobian.arm_a, -1, purpose);
    bodies.set_point_terms(system, rows, joint().b, joint().jacobian.arm_b, 1, purpose);
    for (int row = 0; row < 3; ++row) bodies.make_rigid(system, rows[row], gain(false));
  }

  void add_locked(int row, float error) { add(row, Role::Locked).target = closing_rate(error); }

  // Across a gap the row is speculative: it allows just the speed that closes the gap.
  void add_limit(int row, Role role, float gap) {
    const bool lower = role == Role::Lower;
    const bool held = lower ? state(row).at_lower : state(row).at_upper;
    const bool reached = gap < kReached * tolerance_of(layout().rows[row], joint().tolerance);
    if (purpose == Purpose::Velocity && !step.drifts && !reached) return;
    if (purpose != Purpose::Position && reached) gap = 0;
    SystemRow& added = add(row, role);
    added.target = std::min(-gap / step.h, kMaxCorrection) * (lower ? 1.0F : -1.0F);
    (lower ? added.lower : added.upper) = 0;
    if (!(held && reached) && gap >= 0) added.state = lower ? RowState::AtLower : RowState::AtUpper;
  }

  // Damping is implicit. The spring is explicit, and so keeps its energy, unless it is too stiff for the sub-step.
  void add_spring(int row, const FreeRow& free) {
    SystemRow& added = add(row, Role::Spring);
    const bool implicit = joint_spring_modes(free).highest_squared * step.h * step.h > square(kMaxSpringTurn);
    const float time = step.weight * step.h;
    const float spring_time = !implicit ? step.spring_time : step.drifts ? time : 0;
    added.preload = -free.stiffness * (value(row) - free.rest) * spring_time;
    const double gain = free.damping * time + (implicit ? free.stiffness * step.h * spring_time : 0);
    if (gain > added.gain) added.preload *= added.gain / gain;
    added.gain = std::min(added.gain, gain);
  }

  void add_motor(int row, const FreeRow& free) {
    SystemRow& added = add(row, Role::Motor);
    bodies.make_rigid(system, added, kJointGain / kMotorShare * bodies.scale(!layout().rows[row].linear()));
    added.gain *= kMotorShare;
    added.target = free.motor_speed;
    added.upper = std::min(double{free.motor_force} * step.weight * step.h, kUnbounded);
    added.lower = -added.upper;
    added.state = state(row).motor;
  }
};

void MechanismJoints::reset(std::span<Edge* const> edges, bool has_loops, MechanismBodies& bodies,
                            std::vector<NodePair>& pairs) {
  joints_.clear();
  link_count_ = 0;
  has_loops_ = has_loops;
  motor_load_ = 0;
  for (const Edge* edge : edges) {
    auto* record = static_cast<JointRecord*>(edge->record);
    JointState& joint =
        joints_.emplace_back(JointState{record, edge->kind, bodies.node_of(edge->a), bodies.node_of(edge->b)});
    const JointLayout& layout = layout_of(joint.kind);
    if (layout.is_link()) joint.link = link_count_++;
    // A step's travel is rounded too, so no joint is taken to be smaller than 5 cm.
    const float size = glm::length(record->arm_a) + glm::length(record->arm_b) + glm::length(record->offset);
    joint.tolerance = kTolerance * std::max(size / 2, 0.05F);
    for (int row = 0; row < layout.free(); ++row) {
      const FreeRow& free = record->free[row];
      motor_load_ = std::max(motor_load_, std::abs(free.motor_load));
      joint.free[row] = {free.lower_load > 0, free.upper_load > 0};
      if (std::abs(free.motor_load) > 0.99F * free.motor_force)
        joint.free[row].motor = free.motor_load > 0 ? RowState::AtUpper : RowState::AtLower;
    }
    if (bodies.is_dynamic(joint.a) && bodies.is_dynamic(joint.b)) pairs.emplace_back(joint.a - 1, joint.b - 1);
  }
}

void MechanismJoints::couple(const BlockMatrix& matrix, const MechanismBodies& bodies) {
  for (JointState& joint : joints_) joint.coupling = bodies.coupling(matrix, std::array{joint.a, joint.b});
}

void MechanismJoints::load_flywheels(GeometricDamping& damping) const {
  for (const JointState& joint : joints_) {
    if (joint.link != kNone) damping.flywheels_of_link(joint.link) = joint.record->flywheels;
  }
}

void MechanismJoints::evaluate(const MechanismBodies& bodies, float time) {
  for (JointState& joint : joints_) {
    evaluate_rows(joint.kind, *joint.record,
                  {bodies.rotation(joint.a).rotation, bodies.rotation(joint.b).rotation,
                   bodies.motion(joint.b).travel - bodies.motion(joint.a).travel, time},
                  joint.jacobian);
  }
}

float MechanismJoints::position_error() const {
  float largest = 0;
  for (const JointState& joint : joints_) {
    const JointLayout& layout = layout_of(joint.kind);
    for (int row = 0; row < layout.count; ++row) {
      const float value = joint.jacobian.rows[row].value;
      float error = std::abs(value);
      if (row >= layout.locked) {
        const FreeRow& free = joint.record->free[row - layout.locked];
        error = std::max(free.lower - value, value - free.upper);
      }
      const float tolerance = tolerance_of(layout.rows[row], joint.tolerance);
      if (error > largest * tolerance) largest = error / tolerance;
    }
  }
  return largest;
}

bool MechanismJoints::is_strained(const RowSystem& system, float h) const {
  double asked = 0;
  double remaining = 0;
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const SystemRow& row = system.rows[index];
    if (row.impulse == 0) continue;
    const JointState& joint = joints_[tags_[index].joint];
    const double scale = h / tolerance_of(layout_of(joint.kind).rows[tags_[index].row], joint.tolerance);
    asked = std::max(asked, std::abs(row.target) * scale);
    remaining = std::max(remaining, std::abs(row.error) * scale);
  }
  return remaining > std::max(asked / 2, 1.0);
}

void MechanismJoints::add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose) {
  tags_.clear();
  for (std::uint32_t index = 0; index < joints_.size(); ++index)
    RowBuilder{*this, system, bodies, step, purpose, index}.add_all();
}

// The linear rows of a joint are at right angles to each other.
void MechanismJoints::add_loads(const RowSystem* system, GeometricDamping& damping) {
  std::size_t next = 0;
  for (std::uint32_t index = 0; index < joints_.size(); ++index) {
    JointState& joint = joints_[index];
    const JointLayout& layout = layout_of(joint.kind);
    double squared = 0;
    for (; system != nullptr && next < tags_.size() && tags_[next].joint == index; ++next) {
      if (layout.rows[tags_[next].row].linear()) squared += system->rows[next].impulse * system->rows[next].impulse;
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
}

void MechanismJoints::aim_at_solution(RowSystem& system) const {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    SystemRow& row = system.rows[index];
    if (tags_[index].role <= Role::Upper && row.state == RowState::Holding) row.target = row.rate();
  }
}

bool MechanismJoints::update_motor_load(const RowSystem& system, float h) {
  bool yields = false;
  const float allowed = 4 * motor_load_;
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const SystemRow& row = system.rows[index];
    if (tags_[index].role == Role::Motor)
      motor_load_ = std::max(motor_load_, static_cast<float>(std::abs(row.impulse)) / h);
    yields = yields || (tags_[index].role != Role::Motor && tags_[index].role != Role::Spring &&
                        std::abs(row.impulse) > row.gain * kStalledSpeed);
  }
  return yields && motor_load_ > allowed;
}

void MechanismJoints::keep_states(const RowSystem& system) {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const auto [joint, row, role] = tags_[index];
    if (role == Role::Locked || role == Role::Spring) continue;
    FreeRowState& free = joints_[joint].free[row - layout_of(joints_[joint].kind).locked];
    const RowState state = system.rows[index].state;
    if (role == Role::Motor) {
      free.motor = state;
    } else {
      (role == Role::Lower ? free.at_lower : free.at_upper) = state == RowState::Holding;
    }
  }
}

void MechanismJoints::add_impulses(const RowSystem& system, double share) {
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    JointState& joint = joints_[tags_[index].joint];
    const int free = tags_[index].row - layout_of(joint.kind).locked;
    (free < 0 ? joint.locked_impulses[tags_[index].row]
              : joint.free[free].impulses[static_cast<std::size_t>(tags_[index].role)]) +=
        static_cast<float>(system.rows[index].impulse * share);
  }
}

MechanismJoints::Turning MechanismJoints::measure_turning(const MechanismBodies& bodies, double action) {
  double levers = action;
  float fastest_arm = 0;
  double turning = 0;
  float fastest = 0;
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
  const auto rate = [&](double over) { return static_cast<float>(over > 0 ? std::sqrt(turning / over) : 0); };
  return {std::sqrt(fastest), std::sqrt(fastest_arm), rate(levers), rate(2 * action)};
}

// This is one Newton step of SHAKE. It cancels the error that this drift would add, and takes back a little of what
// earlier steps have left. A larger error is left to the solve for positions, since through velocities it adds energy.
bool MechanismJoints::aim_at_prediction(RowSystem& system, const MechanismBodies& bodies, const SubStep& step) {
  bool opens = false;
  Jacobian predicted;
  std::uint32_t evaluated = kNone;
  for (std::size_t index = 0; index < tags_.size(); ++index) {
    const Tag& tag = tags_[index];
    if (tag.role == Role::Spring || tag.role == Role::Motor) continue;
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
  float rate = 0;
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
      const auto [locked, lower, upper, spring, motor] = joint.free[row].impulses;
      FreeRow& free = record.free[row];
      free.lower_load = (lower + std::max(locked, 0.0F)) / dt;
      free.upper_load = -(upper + std::min(locked, 0.0F)) / dt;
      free.spring_load = spring / dt;
      free.motor_load = motor / dt;
      free.limit_impulse = locked + lower + upper;
      free.motor_impulse = motor;
    }
    if (joint.link == kNone) continue;
    record.mean_load = layout.locked > 0 ? record.locked_loads[0] : record.free[0].limit_load();
    record.flywheels = damping.flywheels_of_link(joint.link);
  }
}

}  // namespace mulli
