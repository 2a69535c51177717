#include "solver/direct/mechanism.hpp"

namespace mulli {
namespace {

/// Each round raises the dampers to the loads of the last one. The loads of a chain that snaps taut are bounded by the
/// impulse that stops it, and reach that within a few rounds.
constexpr int kMaxDampingRounds = 8;

/// Friction's limits start from the loads of the last solve, so one update of them is enough.
constexpr int kFrictionRounds = 2;

/// Newton's method squares a small error of position in each iteration, but a link that a hard hit has spun
/// round comes back by only a quarter of a radian in each.
constexpr int kMaxPositionIterations = 16;

/// This many times a joint's tolerance is half a percent of its size.
constexpr float kVisibleError = 250;

/// Without SHAKE, an arm that turns at ω loses ω²h of its energy in a second. SHAKE is skipped below this loss, 1/s.
constexpr float kNegligibleLoss = 5e-5F;

/// The angle that the loaded arms may turn in a sub-step, rad. RATTLE's error of energy goes as its square. A mechanism
/// that touches nothing keeps to the first by dividing its own sub-steps. One with contacts loses far more energy
/// through those, and asks its island for the second, which holds for any arm of a mechanism that touches nothing.
constexpr float kFreeTurn = 0.03F;
constexpr float kTouchingTurn = 0.3F;
/// The highest rate that is followed, rad/s. It gives parts of 30 µs. In shorter ones, the rounding of positions
/// would count as turning, and ask for shorter ones still.
constexpr float kMaxTurnRate = 1000;
/// This is 2√(M/m) for a mass ratio of 10,000.
constexpr float kMaxSnapRatio = 200;

/// Parts that changed their length in time with a vibration would pump it. So they follow the peak of the turning,
/// which falls at this rate, 1/s.
constexpr float kPeakDecay = 0.5F;

/// SHAKE changes the velocities by half the angle of turn, relative to their size. Near a singular pose it would ask
/// for far more, and add energy, so it is cut to this. The solve for positions removes the error that is left.
constexpr double kMaxShake = 0.05;

}  // namespace

void Mechanism::prepare(const MechanismInputs& inputs, const MechanismMembers& members, std::uint32_t id) {
  state_ = &inputs.state;
  kernels_ = &inputs.kernels;
  touches_ = members.touches;
  anchored_ = members.anchored;
  loaded_turn_ = 0;
  solved_ahead_ = 0;
  bodies_.reset(inputs.state, inputs.bodies, members.bodies, inputs.places, id);
  pairs_.clear();
  joints_.reset(inputs.state, members.joints, members.has_loops, bodies_, pairs_);
  turn_rate_ = touches_ ? 0 : joints_.stored_turn_rate() / (1 + kPeakDecay * inputs.state.dt());
  has_loops_ = members.has_loops || (!members.joints.empty() && !members.contacts.empty());
  contacts_.reset(inputs.state, members.contacts, bodies_, pairs_);
  bending_.reset(inputs.state, bodies_, pairs_);
  system_.matrix.analyse(bodies_.count(), pairs_, bodies_.any_turns(), kernels_->targets);
  joints_.couple(system_.matrix, bodies_);
  contacts_.couple(system_.matrix, bodies_);
  bending_.couple(system_.matrix, bodies_);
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
    bodies_.make_rigid(system_, row, 1e3 * bodies_.scale(false));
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
  if (purpose == Purpose::Velocity) bending_.add_rows(system_, bodies_, step);
  if (mouse_joint_ != nullptr && purpose == Purpose::Velocity) add_grab_rows(step);
  first_damper_row_ = count_of(system_.rows);
  if (joints_.link_count() > 0) joints_.add_loads(nullptr, damping);
  damping.add_rows(system_, bodies_, step, purpose);
}

void Mechanism::solve_with_damping(const SubStep& step, Purpose purpose, GeometricDamping& damping) {
  system_.solve(velocities_, kFrictionRounds);
  strengthen_damping(step, purpose, damping);
}

// Returns whether the rows had to be solved again.
bool Mechanism::strengthen_damping(const SubStep& step, Purpose purpose, GeometricDamping& damping) {
  // The last solve of a step follows the last part of a divided sub-step, and its impulses are for that part's time.
  SubStep loaded = step;
  if (!step.drifts) loaded.h /= parts_of(step);
  for (int round = 1;; ++round) {
    damping.clear_loads();
    joints_.add_loads(&system_, damping);
    contacts_.add_loads(system_, damping);
    if (!damping.strengthen(bodies_, loaded) || round == kMaxDampingRounds) return round > 1;
    system_.truncate(first_damper_row_);
    damping.add_rows(system_, bodies_, step, purpose);
    system_.solve(velocities_, kFrictionRounds);
  }
}

// The impulses of a sub-step are found afresh each time, so that a limit, a motor or friction bounds their total.
void Mechanism::solve_velocities(const SubStep& step) {
  bodies_.get_scaled_velocities(velocities_);
  for (std::size_t body = 0; body < applied_.size(); ++body) add_scaled(velocities_[body], applied_[body], -1);
  solve_with_damping(step, Purpose::Velocity, damping_);
  apply_velocities(1);
}

// Gives the bodies a share of what the last solve has found beyond the earlier ones.
void Mechanism::apply_velocities(double share) {
  scratch_.resize(applied_.size());
  for (std::size_t body = 0; body < applied_.size(); ++body) {
    Vec6 change = system_.change()[body];
    add_scaled(change, applied_[body], -1);
    add_scaled(scratch_[body] = {}, change, share);
    add_scaled(applied_[body], change, share);
  }
  bodies_.add_scaled_velocities(scratch_);
}

// Finds the velocities whose drift keeps the joints closed. Returns the size of their change over their own size.
double Mechanism::find_shake(const SubStep& step) {
  bodies_.predict(*kernels_, step.h);
  if (!joints_.aim_at_prediction(system_, bodies_, step) && !contacts_.has_arcs()) return 0;
  contacts_.aim_at_prediction(system_, bodies_, step.h);
  system_.solve_again();
  if (has_loops_) {
    joints_.aim_at_solution(system_);
    system_.solve_again();
  }
  // The loads of a correction that will be cut are never applied. A damper that was raised for them would not slow its
  // body, and its flywheel would gain the body's speed for nothing.
  const double shake = relative_change();
  return shake <= kMaxShake && strengthen_damping(step, Purpose::Velocity, damping_) ? relative_change() : shake;
}

// Returns the size of what the last solve has found beyond the earlier ones, over the size of the velocities.
double Mechanism::relative_change() const {
  double change_squared = 0;
  double speed_squared = 0;
  for (std::size_t body = 0; body < applied_.size(); ++body) {
    Vec6 change = system_.change()[body];
    add_scaled(change, applied_[body], -1);
    change_squared += dot(change, change);
    // A mechanism that is all but at rest is measured against the velocities that the kick gave it.
    Vec6 velocity = velocities_[body];
    add_scaled(velocity, applied_[body], 1);
    speed_squared += dot(velocity, velocity) + dot(applied_[body], applied_[body]);
  }
  return speed_squared > 0 ? std::sqrt(change_squared / speed_squared) : 0;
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
    const bool strained = joints_.is_strained(system_, step.h);
    bodies_.displace(system_.change(), step.h);
    joints_.evaluate(bodies_, step.time);
    // Contacts that form a wedge can drive a body far sideways, and a strained solve is not followed by another.
    if (strained && joints_.position_error() > std::max(2 * error, kVisibleError)) {
      bodies_.displace(system_.change(), -step.h);
      joints_.evaluate(bodies_, step.time);
    }
    contacts_.advance(bodies_);
    bodies_.mark_positions();
    if (strained) return damping_.strengthen(transient_damping_);
    error = joints_.position_error();
  }
}

void Mechanism::solve_after_kick(SubStep step) {
  step.force_time -= solved_ahead_;
  bodies_.load(step.time);
  contacts_.advance(bodies_);
  bodies_.mark_positions();
  tracker_.update(contacts_, bodies_, system_.matrix, step);
  joints_.evaluate(bodies_, step.time);
  correct_positions(step);
  rows_stale_ = defer_bouncing_contacts(step) && step.drifts;
  applied_.assign(bodies_.count(), Vec6{});
  unsolved_ = step.drifts && is_free() && turn_rate_ * step.h > kFreeTurn;
  for (bool again = !unsolved_; again; again = joints_.update_motor_load(system_, step.h)) {
    build_rows(step, Purpose::Velocity, damping_);
    solve_velocities(step);
  }
  if (rows_stale_) {
    joints_.keep_states(system_);
    resolve_impacts(step);
  }
  bodies_.store_velocities();
}

void Mechanism::keep_results(const SubStep& step) {
  joints_.keep_states(system_);
  joints_.add_impulses(system_, 1);
  joints_.add_work(system_, bodies_, step);
  contacts_.keep_loads(system_, step);
  if (mouse_joint_ != nullptr) {
    const SystemRow* rows = &system_.rows[first_grab_row_];
    mouse_joint_->add_impulse(dvec3(rows[0].impulse, rows[1].impulse, rows[2].impulse));
  }
  damping_.advance(bodies_, step);
}

bool Mechanism::is_free() const { return !touches_ && std::ranges::all_of(contacts_.all, &DirectContact::apart); }

float Mechanism::parts_of(const SubStep& step) const {
  return std::max(std::ceil(turn_rate_ * step.h / kFreeTurn), 1.0F);
}

// Returns the rate of turning by which sub-steps are divided, rad/s.
float Mechanism::measure_turn_rate(const SubStep& step) {
  scratch_ = velocities_;
  for (std::size_t body = 0; body < applied_.size(); ++body) add_scaled(scratch_[body], applied_[body], 1);
  turning_ = joints_.measure_turning(bodies_, bodies_.kinetic_energy(scratch_, !anchored_) * step.h);
  return std::max(turning_.loaded, turning_.fastest_arm * (kFreeTurn / kTouchingTurn));
}

// Returns the rate of turning that would explain a change by SHAKE, rad/s. As a light mass m between a pin and a
// heavy mass M snaps straight, that is the frequency of its vibration, and 2√(M/m) times the rate of its arms. The
// change also holds the rounding of positions, which grows as the parts shrink, so it is kept within those two bounds.
float Mechanism::shake_rate(double shake, float h) const {
  return std::min({static_cast<float>(2 * shake) / h, 2 * turning_.vibration, kMaxSnapRatio * turning_.fastest});
}

// Takes a sub-step as several steps of RATTLE, under the constant acceleration of its kick. That kick is for the time
// up to the middle of the sub-step, so each part takes its own share, and the velocities are left as of that middle.
void Mechanism::subdivide(const SubStep& step) {
  for (Vec6& change : applied_) add_scaled(change, change, -2);
  bodies_.add_scaled_velocities(applied_);
  bodies_.measure_accelerations(step.weight * step.h);
  const bool timed = joints_.has_machines() || !bending_.empty();
  float kicked = step.h / 2;
  for (float left = step.h; left > 0;) {
    const float length = left / std::max(std::ceil(parts_of(step) * left / step.h - 1e-2F), 1.0F);
    const float time = step.h - left;
    SubStep part{length, step.time + time, step.weight, true, time == 0 ? step.spring_time : 0};
    if (timed) part.force_time = time + length / 2 - kicked + (time == 0 ? step.force_time : 0);
    bodies_.accelerate(time + length / 2 - kicked);
    kicked = time + length / 2;
    if (time > 0) joints_.evaluate(bodies_, part.time);
    applied_.assign(bodies_.count(), Vec6{});
    build_rows(part, Purpose::Velocity, damping_);
    solve_velocities(part);
    const float rate = measure_turn_rate(part);
    const double shake = find_shake(part);
    if (shake > 0) apply_velocities(kMaxShake / std::max(shake, kMaxShake));
    // A jolt is over at once, so one part can only double the rate.
    turn_rate_ =
        std::clamp(std::max(rate, shake_rate(shake, length)), turn_rate_, std::min(2 * turn_rate_, kMaxTurnRate));
    keep_results(part);
    bodies_.drift(*kernels_, length);
    left -= length;
  }
  bodies_.accelerate(step.h / 2 - kicked);
  subdivided_ = true;
  solved_ahead_ = timed ? kicked - step.h / 2 : 0;
}

// Returns false, with nothing changed, if the sub-step has to be divided.
bool Mechanism::solve_whole(const SubStep& step) {
  if (!step.drifts) return true;
  const auto too_fast = [&](float rate) {
    turn_rate_ = is_free() ? std::clamp(rate, turn_rate_, kMaxTurnRate) : 0;
    return turn_rate_ * step.h > kFreeTurn;
  };
  if (too_fast(measure_turn_rate(step))) return false;
  loaded_turn_ += turning_.loaded * step.h;
  if (square(turning_.fastest) * step.h <= kNegligibleLoss && !contacts_.has_arcs()) return true;
  const double shake = find_shake(step);
  if (too_fast(std::min(shake_rate(shake, step.h), 2 * kFreeTurn / step.h))) return false;
  if (shake > 0) apply_velocities(kMaxShake / std::max(shake, kMaxShake));
  return true;
}

void Mechanism::solve_before_drift(SubStep step) {
  step.force_time -= std::exchange(solved_ahead_, 0);
  const bool disturbed = bodies_.reload_velocities();
  if (!unsolved_) {
    if (rows_stale_) build_rows(step, Purpose::Velocity, damping_);
    if (disturbed || rows_stale_) solve_velocities(step);
  }
  if (unsolved_ || !solve_whole(step)) {
    subdivide(step);
  } else {
    keep_results(step);
    bodies_.store_velocities();
  }
}

void Mechanism::after_drift() {
  if (std::exchange(subdivided_, false)) bodies_.store_poses();
  bodies_.keep_drifted_velocities();
}

void Mechanism::store() {
  joints_.store(damping_, state_->dt(), touches_ ? loaded_turn_ / kTouchingTurn : 0, turn_rate_);
  contacts_.store();
  for (std::uint32_t node = 1; bodies_.any_turns() && node <= bodies_.count(); ++node)
    state_->details[bodies_.slot(node)].flywheels = damping_.flywheels_of_body(node);
}

}  // namespace mulli
