// Builds the rows of a mechanism's joints for one solve.
#include "solver/direct/joint_rows.hpp"

#include "solver/springs.hpp"

namespace mulli {
namespace {

/// A joint's gain over the mass of its mechanism. Under its weight it then creeps at 10⁻⁶·g·h, which leaves a long
/// truss rigid although its leverage multiplies that some 10⁴ times.
constexpr double kJointGain = 1e6;
/// A loop of hinges has more rows than freedoms, and can move only because its axes are exactly parallel. They are so
/// to about 10⁻⁵, which the full gain would turn into loads of many times the weight. So in a loop, angles get this.
constexpr double kLoopAngleGain = 1e3;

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
      const FreeRow& free = joint().record->free_row(row - layout().locked);
      if (mode.has_lower_limit() && free.lower == free.upper) {
        add_locked(row, value(row) - free.lower);
        continue;
      }
      // A ratchet is a limit that is always reached.
      const Ratchet ratchet = joint().machine ? machine_row(row).ratchet : Ratchet::None;
      if (mode.has_lower_limit() && (free.lower > -kHuge || ratchet == Ratchet::Forward))
        add_limit(row, Role::Lower, std::min(value(row) - free.lower, ratchet == Ratchet::Forward ? 0 : kHuge));
      if (mode.has_upper_limit() && (free.upper < kHuge || ratchet == Ratchet::Backward))
        add_limit(row, Role::Upper, std::min(free.upper - value(row), ratchet == Ratchet::Backward ? 0 : kHuge));
      if (purpose != Purpose::Velocity || step.weight == 0) continue;
      if (mode.has_spring() && free.stiffness + free.damping > 0) add_spring(row, free);
      if (mode.has_motor() && free.motor_force > 0) add_motor(row, free);
      if (joint().machine && machine_row(row).friction > 0) add_friction(row);
    }
    if (joint().machine && joint().record->ball_friction > 0 && purpose == Purpose::Velocity && step.weight > 0)
      add_ball_friction();
  }

 private:
  [[nodiscard]] const JointState& joint() const { return owner.joints_[index]; }
  [[nodiscard]] const JointLayout& layout() const { return layout_of(joint().kind); }
  [[nodiscard]] float value(int row) const { return joint().jacobian.rows[row].value; }
  [[nodiscard]] const FreeRowState& state(int row) const { return owner.free_state(joint(), row - layout().locked); }
  [[nodiscard]] const MachineRow& machine_row(int row) const {
    return joint().record->machine_rows[row - layout().locked];
  }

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
    return owner.rigid_gain((angular && owner.has_loops_ ? kLoopAngleGain : kJointGain) * bodies.scale(angular),
                            step.h);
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

  /// Adds a row that gives at most a force, N or N·m.
  SystemRow& add_bounded(int row, Role role, float force, RowState guess) {
    SystemRow& added = add(row, role);
    bodies.make_rigid(system, added, kJointGain / kMotorShare * bodies.scale(!layout().rows[row].linear()));
    added.gain *= kMotorShare;
    added.upper = std::min(double{force} * step.force_time, kUnbounded);
    added.lower = -added.upper;
    added.state = guess;
    return added;
  }

  // A motor puts power in only by pushing the way that it aims, so a limit on power leaves its braking alone.
  void add_motor(int row, const FreeRow& free) {
    SystemRow& added = add_bounded(row, Role::Motor, free.motor_force, state(row).motor);
    added.target = free.motor_speed;
    if (!joint().machine) return;
    const MachineRow& machine = machine_row(row);
    added.target = machine.aimed_speed(value(row), !layout().rows[row].linear(), step.h);
    if (machine.motor_power == kHuge || added.target == 0) return;
    const float way = added.target > 0 ? 1 : -1;
    const float speed =
        rate_of(joint().jacobian.rows[row], bodies.solved_velocity(joint().a), bodies.solved_velocity(joint().b));
    (way > 0 ? added.upper : added.lower) =
        way * machine.force_within_power(way * speed, step.force_time) * step.force_time;
  }

  void add_friction(int row) { add_bounded(row, Role::Friction, machine_row(row).friction, state(row).friction); }

  // The torque is bounded by a ball, so it opposes the relative spin about whatever axis that has.
  void add_ball_friction() {
    constexpr float kSlidingSpin = 1e-3F;  // rad/s
    const std::uint32_t first = count_of(system.rows);
    double gain = kJointGain * bodies.scale(true);
    for (std::uint8_t axis = 0; axis < 3; ++axis) {
      owner.tags_.push_back({index, axis, Role::BallFriction});
      SystemRow& added = system.add_row(joint().coupling);
      bodies.add_term(system, added, joint().a, vec3(0), -spin_row(axis).angular_a, purpose);
      bodies.add_term(system, added, joint().b, vec3(0), spin_row(axis).angular_b, purpose);
      added.state = RowState::InGroup;
      if (const double response = system.response(added); response > 0) gain = std::min(gain, kJointGain / response);
    }
    for (SystemRow& added : std::span(system.rows).subspan(first)) added.gain = gain;
    const vec3 spin = bodies.solved_velocity(joint().b).angular - bodies.solved_velocity(joint().a).angular;
    system.groups.push_back({.first = first,
                             .count = 3,
                             .limit = joint().record->ball_friction * step.force_time,
                             .slip = length_squared(spin) > square(kSlidingSpin) ? spin : vec3(0)});
  }
};

double MechanismJoints::rigid_gain(double gain, float h) const {
  return std::max(gain, motor_load_ * h * (1 / kStalledSpeed));
}

void MechanismJoints::add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose) {
  tags_.clear();
  for (std::uint32_t index = 0; index < joints_.size(); ++index)
    RowBuilder{*this, system, bodies, step, purpose, index}.add_all();
  const double gain = rigid_gain(kJointGain * std::max(bodies.scale(false), bodies.scale(true)), step.h);
  transmissions_.add_rows(system, bodies, step, purpose, gain);
}

}  // namespace mulli
