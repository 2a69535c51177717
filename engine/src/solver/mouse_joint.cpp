#include "solver/mouse_joint.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// The grab can accelerate what it holds by this much, beyond twice gravity, m/s².
constexpr float kGrabAcceleration = 100;

}  // namespace

void MouseJoint::prepare(WorldState& state, const Batch& batch, BatchBodies& bodies, float h) {
  grab_ = nullptr;
  if (!state.grab) return;
  const std::uint32_t slot = state.grab->body();
  if (slot == kNone || !bodies.holds(batch, slot)) return;
  const Body& body = state.bodies[slot];
  grab_ = &*state.grab;
  body_ = bodies.index_of(state, slot);
  arm_ = glm::conjugate(body.principal_axes) * grab_->arm;
  goal_ = grab_->goal - body.position;
  impulse_ = grab_->force * h;
  total_ = vec3(0);
  limit_ = grab_->mass * (kGrabAcceleration + 2 * glm::length(state.gravity() * body.gravity_scale)) * h;
  h_ = h;
  planar_ = state.settings.planar;
  handed_over_ = false;
}

MouseJoint::Pull MouseJoint::pull(const SolverBody& motion, const SolverRotation& rotation) const {
  const vec3 arm = rotation.rotation * arm_;
  return {arm, (goal_ - motion.travel - arm) * vec3(kGrabRate, kGrabRate, planar_ ? 0 : kGrabRate), limit_};
}

void MouseJoint::hand_over() {
  handed_over_ = true;
  impulse_ = vec3(0);
}

void MouseJoint::warm_start(BatchBodies& bodies, float weight) {
  if (grab_ == nullptr) return;
  bodies.apply_impulse(body_, bodies.rotations[body_].rotation * arm_, impulse_ * weight);
  total_ += impulse_ * weight;
  bodies.states[body_].angular_velocity /= 1 + kGripDamping * h_ * weight;
}

void MouseJoint::solve(BatchBodies& bodies) {
  if (grab_ == nullptr || handed_over_) return;
  const auto [arm, velocity, limit] = pull(bodies.states[body_], bodies.rotations[body_]);
  vec3 missing = velocity - bodies.velocity_at(body_, arm);
  if (planar_) missing.z = 0;
  const float mass = 1 / bodies.states[body_].inverse_mass;  // keeps the determinant within range
  vec3 wanted = impulse_ + glm::inverse(bodies.response(body_, arm) * mass) * missing * mass;
  if (const float size = glm::length(wanted); size > limit) wanted *= limit / size;
  bodies.apply_impulse(body_, arm, wanted - impulse_);
  total_ += wanted - impulse_;
  impulse_ = wanted;
}

void MouseJoint::store(float dt) const {
  if (grab_ == nullptr) return;
  grab_->force = impulse_ / h_;
  grab_->mean_force = total_ / dt;
}

}  // namespace mulli
