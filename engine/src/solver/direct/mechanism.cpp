#include "solver/direct/mechanism.hpp"

namespace mulli {
namespace {

/// Each round raises the dampers to the loads of the last one. The loads of a chain that snaps taut are bounded by the
/// impulse that stops it, and reach that within a few rounds.
constexpr int kMaxDampingRounds = 8;

/// Newton's method squares a small error of position in each iteration. What is left is taken up in the next sub-step.
constexpr int kMaxPositionIterations = 4;

}  // namespace

void Mechanism::prepare(const MechanismInputs& inputs, const MechanismMembers& members, std::uint32_t id) {
  state_ = &inputs.state;
  kernels_ = &inputs.kernels;
  touches_ = members.touches;
  bodies_.reset(inputs.state, inputs.bodies, members.bodies, inputs.places, id);
  pairs_.clear();
  joints_.reset(members.joints, bodies_, pairs_);
  contacts_.reset(inputs.state, members.contacts, bodies_, pairs_);
  system_.matrix.analyse(bodies_.count(), pairs_, bodies_.any_turns());
  joints_.couple(system_.matrix, bodies_);
  contacts_.couple(system_.matrix, bodies_);
  tracker_.reset(inputs.state, inputs.broad_phase);
  damping_.reset(bodies_, joints_.link_count());
  joints_.load_flywheels(damping_);
  for (std::uint32_t node = 1; bodies_.any_turns() && node <= bodies_.count(); ++node)
    damping_.flywheels_of_body(node) = state_->details[bodies_.slot(node)].flywheels;
  impacts_.clear();
  const MechanismPlace grabbed = inputs.places[inputs.mouse_joint.body()];
  mouse_joint_ = grabbed.mechanism == id ? &inputs.mouse_joint : nullptr;
  if (mouse_joint_ == nullptr) return;
  grabbed_ = grabbed.node;
  grab_coupling_ = {1, {grabbed_ - 1}};
  mouse_joint_->hand_over();
}

void Mechanism::add_grab_rows(const SubStep& step) {
  const MouseJoint::Pull pull = mouse_joint_->pull(bodies_.motion(grabbed_), bodies_.rotation(grabbed_));
  first_grab_row_ = count_of(system_.rows);
  for (int axis = 0; axis < 3; ++axis) {
    SystemRow& row = system_.add_row(grab_coupling_);
    bodies_.add_term(system_, row, grabbed_, mat3(1)[axis], glm::cross(pull.arm, mat3(1)[axis]), Purpose::Velocity);
    // A row group has one gain, and this ratio leaves the held point a thousandth of its error of velocity.
    bodies_.make_rigid(system_, row, 1e3, false);
    row.gain = system_.rows[first_grab_row_].gain;
    row.target = pull.velocity[axis];
    row.state = RowState::InGroup;
  }
  system_.groups.push_back({first_grab_row_, 3, pull.limit * step.weight});
}

void Mechanism::build_rows(const SubStep& step, Purpose purpose, GeometricDamping& damping, bool push_out) {
  system_.clear();
  joints_.add_rows(system_, bodies_, step, purpose);
  contacts_.add_rows(system_, bodies_, step, purpose, push_out);
  if (mouse_joint_ != nullptr && purpose == Purpose::Velocity) add_grab_rows(step);
  first_damper_row_ = count_of(system_.rows);
  if (joints_.link_count() > 0) joints_.add_loads(nullptr, damping);
  damping.add_rows(system_, bodies_, step, purpose);
}

void Mechanism::solve_with_damping(const SubStep& step, Purpose purpose, GeometricDamping& damping) {
  for (int round = 1;; ++round) {
    system_.solve(velocities_);
    damping.clear_loads();
    joints_.add_loads(&system_, damping);
    contacts_.add_loads(system_, damping);
    if (!damping.strengthen(bodies_, step) || round == kMaxDampingRounds) return;
    system_.truncate(first_damper_row_);
    damping.add_rows(system_, bodies_, step, purpose);
  }
}

// The impulses of a sub-step are found afresh each time, so that a limit, a motor or friction bounds their total.
void Mechanism::solve_velocities(const SubStep& step) {
  bodies_.get_scaled_velocities(velocities_);
  for (std::size_t body = 0; body < applied_.size(); ++body) add_scaled(velocities_[body], applied_[body], -1);
  solve_with_damping(step, Purpose::Velocity, damping_);
  for (std::size_t body = 0; body < applied_.size(); ++body) {
    velocities_[body] = system_.change()[body];
    add_scaled(velocities_[body], applied_[body], -1);
    applied_[body] = system_.change()[body];
  }
  bodies_.add_scaled_velocities(velocities_);
}

// Errors of position are removed by moving the bodies, with no change of velocity. Joints that contradict each other
// end at their least squared error. They are then strained, so the velocities take over the damping of that strain.
void Mechanism::correct_positions(const SubStep& step) {
  const SubStep whole{step.h, step.time};
  float error = joints_.position_error();
  bool push_out = contacts_.overlap();
  for (int iteration = 0; iteration < kMaxPositionIterations && (error > 1 || push_out); ++iteration) {
    transient_damping_.reset(bodies_, joints_.link_count());
    build_rows(whole, Purpose::Position, transient_damping_, std::exchange(push_out, false));
    velocities_.assign(bodies_.count(), Vec6{});
    solve_with_damping(whole, Purpose::Position, transient_damping_);
    const float remaining = joints_.remaining_error(system_, step.h);
    bodies_.displace(system_.change(), step.h);
    joints_.evaluate(bodies_, step.time);
    contacts_.advance(bodies_);
    bodies_.mark_positions();
    if (remaining > std::max(error / 2, 1.0F)) return damping_.strengthen(transient_damping_);
    error = joints_.position_error();
  }
}

void Mechanism::solve_after_kick(const SubStep& step) {
  bodies_.load(step.time);
  contacts_.advance(bodies_);
  bodies_.mark_positions();
  tracker_.update(contacts_, bodies_, system_.matrix, step);
  joints_.evaluate(bodies_, step.time);
  correct_positions(step);
  rows_stale_ = defer_bouncing_contacts(step) && step.drifts;
  applied_.assign(bodies_.count(), Vec6{});
  build_rows(step, Purpose::Velocity, damping_);
  solve_velocities(step);
  if (rows_stale_) {
    joints_.keep_states(system_);
    resolve_impacts(step);
  }
  bodies_.store_velocities();
}

void Mechanism::solve_before_drift(const SubStep& step) {
  const bool disturbed = bodies_.reload_velocities();
  if (rows_stale_) build_rows(step, Purpose::Velocity, damping_);
  if (disturbed || rows_stale_) solve_velocities(step);
  if (step.drifts && joints_.measure_turning(bodies_, step.h)) {
    bodies_.predict(*kernels_, step.h);
    joints_.aim_at_prediction(system_, bodies_, step);
    solve_velocities(step);
  }
  joints_.keep_states(system_);
  joints_.add_impulses(system_, 1);
  contacts_.keep_loads(system_, step);
  if (mouse_joint_ != nullptr) {
    const SystemRow* rows = &system_.rows[first_grab_row_];
    mouse_joint_->add_impulse(dvec3(rows[0].impulse, rows[1].impulse, rows[2].impulse));
  }
  damping_.advance(bodies_, step);
  bodies_.end_sub_step();
  bodies_.store_velocities();
}

void Mechanism::store() {
  joints_.store(damping_, state_->dt(), touches_);
  contacts_.store();
  for (std::uint32_t node = 1; bodies_.any_turns() && node <= bodies_.count(); ++node)
    state_->details[bodies_.slot(node)].flywheels = damping_.flywheels_of_body(node);
}

}  // namespace mulli
