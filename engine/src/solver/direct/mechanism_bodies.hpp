#pragma once

#include "solver/batch_bodies.hpp"
#include "solver/direct/row_system.hpp"

namespace mulli {

/// One sub-step, or the end of the step, where velocities are solved once more and nothing drifts.
struct SubStep {
  float h = 0;       ///< s
  float time = 0;    ///< of the positions, from the start of the step, s
  float weight = 1;  ///< the share of `h` that forces act for
  bool drifts = true;
  float spring_time = weight * h;  ///< how long explicit springs act for, s
  float force_time = weight * h;   ///< how long motors, winches and the friction of joints act for, s
};

/// What a set of rows is built for.
enum class Purpose : std::uint8_t {
  Velocity,
  Position,  ///< The solution times h is a displacement that removes errors of position. No velocity changes.
  Impact,    ///< Only rows that can give any impulse take part, so motors and springs are left out.
};

/// A linear and an angular vector: a velocity, or a small displacement.
struct Motion {
  vec3 linear{0};
  vec3 angular{0};

  [[nodiscard]] vec3 at(const vec3& arm) const { return linear + glm::cross(angular, arm); }
};

/// Where a body of the batch is in the direct solver.
struct MechanismPlace {
  std::uint32_t mechanism = kNone;
  std::uint32_t node = 0;
};

/// The bodies of one mechanism, which are called its nodes. Node 0 stands for everything that is at rest. The dynamic
/// bodies follow, and then the kinematic ones that move. Body n − 1 of the RowSystem is node n.
class MechanismBodies {
 public:
  /// `places` is by index in the batch, and `id` is this mechanism's number there.
  void reset(const WorldState& state, BatchBodies& batch, std::span<const std::uint32_t> slots,
             std::span<const MechanismPlace> places, std::uint32_t id);

  /// Takes a body slot, or none for the world. Returns none for a dynamic body that is not in this mechanism.
  std::uint32_t node_of(std::uint32_t slot);
  [[nodiscard]] std::uint32_t count() const { return count_; }  ///< of the dynamic bodies
  [[nodiscard]] bool is_dynamic(std::uint32_t node) const { return node - 1 < count_; }
  [[nodiscard]] bool any_turns() const { return any_turns_; }
  [[nodiscard]] std::uint32_t slot(std::uint32_t node) const { return nodes_[node].slot; }
  [[nodiscard]] const SolverBody& motion(std::uint32_t node) const { return motions_[node]; }
  [[nodiscard]] const SolverRotation& rotation(std::uint32_t node) const { return rotations_[node]; }
  [[nodiscard]] Motion velocity(std::uint32_t node) const {
    return {motions_[node].velocity, motions_[node].angular_velocity};
  }
  /// Returns the velocity from before the present sub-step's kick, which unlike the kicked one obeys the constraints.
  [[nodiscard]] const Motion& last_velocity(std::uint32_t node) const { return nodes_[node].last_velocity; }
  /// Returns the velocity that the last solve before `keep_solved_velocities` gave, or else that of the step's start.
  [[nodiscard]] Motion solved_velocity(std::uint32_t node) const {
    return is_dynamic(node) ? solved_velocities_[node] : velocity(node);
  }
  void keep_solved_velocities();
  /// Returns a body as it stands now, with its last velocity.
  [[nodiscard]] Body current_body(std::uint32_t slot, std::uint32_t node) const;

  /// Reads the batch's bodies after a kick.
  void load(float time);
  /// Takes the batch's velocities after its drift as the last ones. A drift changes the spin of a tumbling body.
  void keep_drifted_velocities();
  /// Reads their velocities again. Returns whether any has changed since `store_velocities`.
  bool reload_velocities();
  void store_velocities() const;

  /// Appends each pair of the dynamic ones among these nodes, as bodies of the RowSystem.
  void append_pairs(std::span<const std::uint32_t> nodes, std::vector<NodePair>& pairs) const {
    for (const std::uint32_t first : nodes) {
      for (const std::uint32_t second : nodes) {
        if (first < second && is_dynamic(first) && is_dynamic(second)) pairs.emplace_back(first - 1, second - 1);
      }
    }
  }
  /// Returns the coupling of the dynamic ones among these nodes, which may repeat.
  [[nodiscard]] Coupling coupling(const BlockMatrix& matrix, std::span<const std::uint32_t> nodes) const;
  /// Adds to a row the term linear·v + angular·ω of one node.
  void add_term(RowSystem& system, SystemRow& row, std::uint32_t node, const vec3& linear, const vec3& angular,
                Purpose purpose) const;
  /// Does what `add_term` would for three new rows of two bodies, which measure a point's velocity along the world's
  /// axes.
  void set_point_terms(RowSystem& system, SystemRow* rows, std::uint32_t node, const vec3& arm, float sign,
                       Purpose purpose) const;
  /// Returns the mechanism's mass (kg), or for an angle that times the square of its size (kg·m²).
  [[nodiscard]] double scale(bool angular) const { return angular ? inertia_ : mass_; }
  /// Gives a row a gain that is meant to make it rigid, as far as the precision allows.
  void make_rigid(const RowSystem& system, SystemRow& row, double gain) const;

  /// Writes the velocities in the coordinates of the RowSystem.
  void get_scaled_velocities(std::vector<Vec6>& scaled) const;
  /// Returns the energy of scaled velocities, without that of the centre of mass if `internal` is set, J.
  [[nodiscard]] double kinetic_energy(std::span<const Vec6> scaled, bool internal) const;
  void add_scaled_velocities(std::span<const Vec6> change);
  /// Takes a change out of the velocities for the coming drift only.
  void postpone(std::span<const Vec6> change, double share);
  /// Moves the bodies as a scaled velocity would in this time, but by no more than the linearisation is good for.
  void displace(std::span<const Vec6> change, float time);

  /// Returns how far a node has moved since `mark_positions`.
  [[nodiscard]] Motion displacement(std::uint32_t node) const;
  void mark_positions();

  /// Drifts copies of the bodies through a sub-step, exactly as the batch is about to.
  void predict(const Kernels& kernels, float h);
  /// Moves the bodies themselves through part of a sub-step. `store_poses` then has to replace the batch's own drift.
  void drift(const Kernels& kernels, float time);
  void store_poses() const;
  /// Takes the change from the last velocities to the present ones as a constant acceleration over this time, s.
  void measure_accelerations(float time);
  /// Applies that acceleration for a time, which may be negative.
  void accelerate(float time);
  [[nodiscard]] const vec3& predicted_spin(std::uint32_t node) const {
    return predicted_motions_[node].angular_velocity;
  }
  [[nodiscard]] const vec3& predicted_turn(std::uint32_t node) const { return predicted_motions_[node].turn; }
  [[nodiscard]] const vec3& predicted_travel(std::uint32_t node) const { return predicted_motions_[node].travel; }
  [[nodiscard]] const quat& predicted_rotation(std::uint32_t node) const { return predicted_rotations_[node].rotation; }

 private:
  struct Node {
    std::uint32_t slot = kNone;
    std::uint32_t index = 0;  ///< in the batch
    // A velocity is S·u, where S·Sᵀ is the inverse mass matrix and u is the scaled velocity.
    double linear_scale = 0;
    glm::dmat3 angular_scale{0};
    glm::dmat3 inverse_angular_scale{0};
    Motion last_velocity;
    Motion postponed;
    Motion acceleration;
    Motion marked;
  };

  void place_kinematic(std::uint32_t node);
  void update_scales(std::uint32_t node);
  [[nodiscard]] Motion unscaled(std::uint32_t node, const Vec6& scaled) const;

  const WorldState* state_ = nullptr;
  BatchBodies* batch_ = nullptr;
  std::span<const MechanismPlace> places_;
  std::uint32_t id_ = 0;
  std::uint32_t count_ = 0;
  bool any_turns_ = false;
  double free_z_ = 1;   ///< 0 in a planar world
  float time_ = 0;      ///< s
  double mass_ = 0;     ///< kg
  double inertia_ = 0;  ///< the mass times the square of the mechanism's size, kg·m²
  std::vector<Node> nodes_;
  std::vector<SolverBody> motions_;
  std::vector<SolverRotation> rotations_;
  std::vector<Motion> solved_velocities_;  ///< by node; kept only for a mechanism whose work is summed
  std::vector<SolverBody> predicted_motions_;
  std::vector<SolverRotation> predicted_rotations_;
};

[[gnu::always_inline]] inline void MechanismBodies::add_term(RowSystem& system, SystemRow& row, std::uint32_t node,
                                                             const vec3& linear, const vec3& angular,
                                                             Purpose purpose) const {
  if (!is_dynamic(node)) {
    if (node != 0 && purpose != Purpose::Position)
      row.fixed_rate += glm::dot(linear, motions_[node].velocity) + glm::dot(angular, motions_[node].angular_velocity);
    return;
  }
  std::uint32_t place = 0;
  for (const std::uint32_t* bodies = row.coupling->all_bodies(); bodies[place] != node - 1;) ++place;
  Vec6& jacobian = system.jacobian(row)[place];
  const Node& own = nodes_[node];
  const dvec3 turning = any_turns_ ? dvec3(angular) * own.angular_scale : dvec3(0);
  // These are written in pairs, as they will be read, which keeps the processor from stalling.
  pair_at(jacobian, 0) += DoublePair{linear.x, linear.y} * own.linear_scale;
  pair_at(jacobian, 2) += DoublePair{linear.z * own.linear_scale * free_z_, turning.x};
  pair_at(jacobian, 4) += DoublePair{turning.y, turning.z};
}

// A row that no body can move, such as one along z in a planar world, gets no gain and so no impulse.
inline void MechanismBodies::make_rigid(const RowSystem& system, SystemRow& row, double gain) const {
  // A gain is at most this many times a row's own effective mass, which leaves a double six digits for that mass.
  constexpr double kMaxCondition = 1e10;
  const double response = system.response(row);
  row.gain = response * std::max(mass_, inertia_) < 1e-10 ? 0
             : gain * response < kMaxCondition            ? gain
                                                          : kMaxCondition / response;
}

}  // namespace mulli
