#pragma once

#include "solver/batch_bodies.hpp"

namespace mulli {

/// The held point heads for the goal at this many times the distance in a second.
inline constexpr float kGrabRate = 14;

/// A held body's spin is damped at this rate, so that it comes to hang from the grab, 1/s.
inline constexpr float kGripDamping = 6;

/// A grab on a body or particle: a motor on the velocity of the held point. It has no sag, and its force is limited
/// in proportion to the mass that it holds, so it feels the same on anything and cannot crush it through a wall.
class MouseJoint {
 public:
  void prepare(WorldState& state, const Batch& batch, BatchBodies& bodies, float h);
  void warm_start(BatchBodies& bodies, float weight);
  void solve(BatchBodies& bodies);
  void store(float dt) const;

  /// What the motor asks of the held point in one sub-step.
  struct Pull {
    vec3 arm{0};       ///< from the centre of mass, in world axes, m
    vec3 velocity{0};  ///< m/s
    float limit = 0;   ///< N·s
  };

  /// Returns the index in the batch of the held body, or 0 if the batch has none.
  [[nodiscard]] std::uint32_t body() const { return grab_ != nullptr ? body_ : 0; }
  [[nodiscard]] Pull pull(const SolverBody& motion, const SolverRotation& rotation) const;
  /// Leaves the motor to the direct solver for this step, which reports its impulses (N·s) with `add_impulse`.
  void hand_over();
  void add_impulse(const vec3& impulse) { total_ += impulse; }

 private:
  Grab* grab_ = nullptr;
  std::uint32_t body_ = 0;
  vec3 arm_{0};   ///< in the principal axes, m
  vec3 goal_{0};  ///< from the centre of mass at the start of the step, m
  vec3 impulse_{0};
  vec3 total_{0};    ///< in the step so far, N·s
  float limit_ = 0;  ///< N·s
  float h_ = 0;
  bool planar_ = false;
  bool handed_over_ = false;
};

}  // namespace mulli
