#pragma once

#include "solver/direct/contact_tracker.hpp"
#include "solver/direct/mechanism_joints.hpp"
#include "solver/direct/rope_bending.hpp"
#include "solver/direct/selection.hpp"
#include "solver/mouse_joint.hpp"

namespace mulli {

/// What every mechanism of a batch is given.
struct MechanismInputs {
  WorldState& state;
  const BroadPhase& broad_phase;
  const Kernels& kernels;
  BatchBodies& bodies;
  MouseJoint& mouse_joint;
  std::span<const MechanismPlace> places;
};

/// Bodies whose joints and hardest contacts are solved together and exactly, by RATTLE (Andersen 1983).
///
/// A sub-step solves for the velocities twice: after the kick, so that the iterative solver finds the mechanism in
/// balance, and again after that solver's sweep, just before the drift.
class Mechanism {
 public:
  void prepare(const MechanismInputs& inputs, const MechanismMembers& members, std::uint32_t id);
  void solve_after_kick(SubStep step);
  void solve_before_drift(SubStep step);
  /// Replaces the batch's drift, if the mechanism has taken the sub-step in smaller parts.
  void after_drift();
  void store();

  /// The impacts of the step so far.
  [[nodiscard]] std::span<const ImpactRecord> impacts() const { return impacts_; }

 private:
  void correct_positions(const SubStep& step);
  void add_grab_rows(const SubStep& step);
  void build_rows(const SubStep& step, Purpose purpose, GeometricDamping& damping, bool push_out = false);
  void solve_with_damping(const SubStep& step, Purpose purpose, GeometricDamping& damping);
  bool strengthen_damping(const SubStep& step, Purpose purpose, GeometricDamping& damping);
  void apply_velocities(double share);
  void solve_velocities(const SubStep& step);
  double find_shake(const SubStep& step);
  [[nodiscard]] double relative_change() const;
  void keep_results(const SubStep& step);
  [[nodiscard]] bool is_free() const;
  [[nodiscard]] float parts_of(const SubStep& step) const;
  float measure_turn_rate(const SubStep& step);
  [[nodiscard]] float shake_rate(double shake, float h) const;
  bool solve_whole(const SubStep& step);
  void subdivide(const SubStep& step);

  // These are in mechanism_impacts.cpp.
  bool defer_bouncing_contacts(const SubStep& step);
  [[nodiscard]] float next_impact(const SubStep& step, float time) const;
  void advance_gaps(float from, float to, float h);
  bool choose_struck(const SubStep& step, float time);
  void exchange_impulses(const SubStep& step, float time);
  void record_impacts(const SubStep& step, float time, double loss);
  void resolve_impacts(const SubStep& step);

  /// What a contact is at, and receives, in the impacts of one sub-step.
  struct ImpactState {
    std::array<float, 4> separation{};  ///< at the start of the sub-step, m
    float acceleration = 0;             ///< of parting, m/s²
    float speed = 0;                    ///< of parting at the instant of the impact, m/s
    float restitution = 0;              ///< of the impulse, or −1 unless the contact is struck
    float impulse = 0;                  ///< N·s
    vec3 offset{0};                     ///< the sum of each point's offset times its impulse, N·m·s
    vec3 friction{0};                   ///< N·s
  };

  WorldState* state_ = nullptr;
  const Kernels* kernels_ = nullptr;
  MouseJoint* mouse_joint_ = nullptr;  ///< null unless it holds one of the bodies
  std::uint32_t grabbed_ = 0;          ///< that body's node
  Coupling grab_coupling_;
  std::uint32_t first_grab_row_ = 0;
  bool touches_ = false;
  bool rows_stale_ = false;
  bool anchored_ = false;
  bool has_loops_ = false;  ///< whether its rows may be redundant
  bool unsolved_ = false;   ///< whether the solve after the kick was left out, because the sub-step will be divided
  bool subdivided_ = false;
  /// How far past its middle the last sub-step was solved, because it was divided, s. Bounded forces have acted for
  /// that time already. It is kept only with machine parts and stiff ropes, whose forces have to act in every part.
  float solved_ahead_ = 0;
  float turn_rate_ = 0;  ///< the highest recent rate of its loaded arms, rad/s
  MechanismJoints::Turning turning_;
  float loaded_turn_ = 0;       ///< the sum over the sub-steps of the angle that its loaded arms have turned, rad
  float bounce_threshold_ = 0;  ///< m/s

  MechanismBodies bodies_;
  MechanismJoints joints_;
  MechanismContacts contacts_;
  RopeBending bending_;
  ContactTracker tracker_;
  GeometricDamping damping_;            ///< for velocities; lasts from step to step
  GeometricDamping transient_damping_;  ///< for one correction of positions, or one impact
  RowSystem system_;
  std::uint32_t first_damper_row_ = 0;
  std::vector<NodePair> pairs_;
  std::vector<Vec6> velocities_;  ///< scaled: what the next solve starts from
  std::vector<Vec6> applied_;     ///< scaled: what the solves for velocities have changed in this sub-step
  std::vector<Vec6> scratch_;
  std::vector<Vec6> impact_change_;
  std::vector<Vec6> delayed_change_;  ///< scaled: each impact's change times the share of the sub-step before it
  std::vector<ImpactState> impact_states_;
  std::vector<ImpactRecord> impacts_;
};

}  // namespace mulli
