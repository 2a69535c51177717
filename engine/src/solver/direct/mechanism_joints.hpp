#pragma once

#include "dynamics/joints/jacobian.hpp"
#include "solver/direct/mechanism_transmissions.hpp"

namespace mulli {

/// The joints, gears, rods and cables of one mechanism, as rows of its RowSystem.
class MechanismJoints {
 public:
  /// Also appends the pairs of the system's bodies that the joints couple.
  void reset(const WorldState& state, std::span<Edge* const> edges, bool has_loops, MechanismBodies& bodies,
             std::vector<NodePair>& pairs);
  /// Follows the analysis of the matrix.
  void couple(const BlockMatrix& matrix, const MechanismBodies& bodies);
  [[nodiscard]] bool empty() const { return joints_.empty() && transmissions_.empty(); }
  /// Whether there are any machine rows or transmissions.
  [[nodiscard]] bool has_machines() const { return has_machines_; }
  [[nodiscard]] std::uint32_t link_count() const { return link_count_; }
  void load_flywheels(GeometricDamping& damping) const;

  /// Evaluates the Jacobians where the bodies are now.
  void evaluate(const MechanismBodies& bodies, float time);
  /// Returns the largest error of position, as a multiple of what is tolerated.
  [[nodiscard]] float position_error() const;
  /// Returns whether a solve for positions has left over half of the error that it was asked to remove.
  [[nodiscard]] bool is_strained(const RowSystem& system, float h) const;

  /// The system must be empty.
  void add_rows(RowSystem& system, const MechanismBodies& bodies, const SubStep& step, Purpose purpose);
  /// Tells the damping where the links are, and what each joint bore if a solved `system` is given.
  void add_loads(const RowSystem* system, GeometricDamping& damping);
  /// Returns whether a motor has pushed so much harder than was allowed for that the rows have to be built again.
  bool update_motor_load(const RowSystem& system, float h);
  /// Keeps which limits and motors held, as the first guess for the next set of rows.
  void keep_states(const RowSystem& system);
  /// Adds a share of the solved impulses to the totals of the step.
  void add_impulses(const RowSystem& system, double share);
  /// Adds the work of a solve's impulses to the records of machine rows and transmissions. The bodies have to have the
  /// velocities of that solve.
  void add_work(const RowSystem& system, MechanismBodies& bodies, const SubStep& step);

  /// How fast a mechanism turns, rad/s.
  struct Turning {
    float fastest = 0;      ///< of any body, arm or link
    float fastest_arm = 0;  ///< of the arms and link of any one joint
    float loaded = 0;       ///< the root mean square over arms and links, weighted by their lengths and loads
    /// The frequency at which the loads would swing the present motion back: the Rayleigh quotient of their geometric
    /// stiffness.
    float vibration = 0;
  };

  /// `action` is the kinetic energy times the sub-step, J·s. It is in the mean as a load that does not turn, so that
  /// slack parts with little of the energy count for little.
  Turning measure_turning(const MechanismBodies& bodies, double action);
  /// Changes the rows' targets so that they cancel the errors of the predicted drift. Returns false if those are
  /// negligible.
  bool aim_at_prediction(RowSystem& system, const MechanismBodies& bodies, const SubStep& step);

  /// Sets the targets of the rigid rows to the rates that a solve has reached. Redundant rows turn even the rounding of
  /// their targets into large loads against each other, and a further solve is then free of those.
  void aim_at_solution(RowSystem& system) const;

  /// Writes the loads to the records, with the number of sub-steps that the mechanism asks of its island.
  void store(GeometricDamping& damping, float dt, float demand, float turn_rate);
  /// Returns the highest turn rate that the records have stored.
  [[nodiscard]] float stored_turn_rate() const;

 private:
  /// Those up to Upper are rigid. A ball joint's friction has one row for each of the world's axes.
  enum class Role : std::uint8_t { Locked, Lower, Upper, Spring, Motor, Friction, BallFriction };

  /// Says what a row of the system is.
  struct Tag {
    std::uint32_t joint = 0;
    std::uint8_t row = 0;  ///< in the joint's layout, or the axis of a BallFriction
    Role role = Role::Locked;
  };

  struct FreeRowState {
    bool at_lower = false;
    bool at_upper = false;
    RowState motor = RowState::Holding;
    RowState friction = RowState::Holding;
    std::array<float, 6> impulses{};  ///< by Role: over the step so far, N·s
  };

  struct JointState {
    JointRecord* record = nullptr;
    RowKind kind = kKindOf<BallJoint>;
    std::uint32_t a = 0;  ///< its nodes
    std::uint32_t b = 0;
    std::uint32_t link = kNone;  ///< its number among the links
    float tolerance = 0;         ///< of its lengths, m
    float impulse = 0;           ///< the size of its linear impulse in the last solve, N·s
    float turning = 0;           ///< the mean square of the rate at which its arms turn, 1/s²
    Coupling coupling;
    Jacobian jacobian;
    std::array<float, kMaxJointRows> locked_impulses{};  ///< over the step so far, N·s
    std::uint32_t first_free = 0;                        ///< in `free_states_`
    bool machine = false;                                ///< whether its record has machine rows
  };

  /// Takes the index of a row among the joint's free ones.
  [[nodiscard]] FreeRowState& free_state(const JointState& joint, int free) {
    return free_states_[joint.first_free + free];
  }
  void add_joint(const Edge& edge, MechanismBodies& bodies, std::vector<NodePair>& pairs);
  /// Raises the gain of a rigid row to what a stalled motor needs, kg or kg·m².
  [[nodiscard]] double rigid_gain(double gain, float h) const;
  void add_row_work(const Tag& tag, double impulse, const MechanismBodies& bodies, const SubStep& step);

  /// Adds the rows of one joint.
  class RowBuilder;

  std::vector<JointState> joints_;
  std::vector<FreeRowState> free_states_;
  std::vector<Tag> tags_;                 ///< by row of the system
  MechanismTransmissions transmissions_;  ///< whose rows follow those of the joints
  bool has_machines_ = false;
  std::uint32_t link_count_ = 0;
  bool has_loops_ = false;
  float motor_load_ = 0;  ///< the highest in this step or the last, N or N·m
};

}  // namespace mulli
