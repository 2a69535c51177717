#pragma once

#include "core/math.hpp"
#include "solver/direct/block_matrix.hpp"

#include <algorithm>

namespace mulli {

inline constexpr double kUnbounded = 1e300;

enum class RowState : std::uint8_t {
  Holding,  ///< Its impulse is within its bounds.
  AtLower,
  AtUpper,
  InGroup,  ///< Its RowGroup bounds it.
};

/// One scalar constraint on any number of bodies. With error = rate − target, its impulse is
/// clamp(preload − gain × error, lower, upper). A very large gain makes it rigid, and a physical one a damper.
struct SystemRow {
  // Without a constructor, each new row is cleared by a string instruction, which takes longer than filling it in.
  SystemRow(const Coupling& bodies, std::uint32_t first_vector) : coupling(&bodies), jacobian(first_vector) {}

  const Coupling* coupling;
  std::uint32_t jacobian;  ///< the index of its first vector, of which it has one for each body
  RowState state = RowState::Holding;
  double fixed_rate = 0;  ///< the part of its rate that no body of the system can change, m/s or rad/s
  double target = 0;      ///< m/s or rad/s
  double gain = 0;        ///< kg or kg·m²
  double preload = 0;     ///< N·s or N·m·s, as are the bounds and the impulse
  double lower = -kUnbounded;
  double upper = kUnbounded;
  // RowSystem::solve sets these.
  double initial_rate = 0;
  double error = 0;
  double impulse = 0;

  [[nodiscard]] double rate() const { return error + target; }
};

/// Two or three consecutive rows with one gain, whose impulses are bounded together by a ball, as friction's are.
struct RowGroup {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  double limit = 0;  ///< the radius of the ball, N·s
  /// If there are normal rows, the limit follows this multiple of the sum of their impulses (Coulomb's law).
  double coefficient = 0;
  std::uint32_t first_normal = 0;
  std::uint32_t normal_count = 0;
  dvec3 slip{0};         ///< the error about which sliding is linearised, or zero while the group holds
  double alignment = 1;  ///< from 0 to 1: how fully the last impulse opposed that slip
};

/// The change of kinetic energy that a share s of a solve's impulses makes is s × linear + s² × quadratic, J. It leaves
/// out the work of kinematic bodies, so it is the same in every inertial frame.
struct ImpulseWork {
  double linear = 0;
  double quadratic = 0;
};

/// Solves a set of rows together, exactly.
///
/// Velocities are scaled by the square root of the mass matrix, so that kinetic energy is |u|²/2. The solution is the
/// change δ that minimises |δ|²/2 plus a convex cost for each row, whose slope is minus the row's impulse (Gauss's
/// principle with penalties, as in MuJoCo's Newton solver). The matrix is positive definite whatever the rows are, so
/// redundant and contradictory rows need no special care, and rows with no target and no preload cannot add energy.
class RowSystem {
 public:
  BlockMatrix matrix;
  std::vector<SystemRow> rows;
  std::vector<RowGroup> groups;
  /// A row keeps its state while the speed that this gets wrong is below this share of the fastest approach that the
  /// solve has to stop. Resting contacts are redundant, and would otherwise trade their last traces of load for ever.
  double relative_tolerance = 2e-3;

  /// Keeps only the first rows. The groups must be among those.
  void truncate(std::uint32_t count);
  void clear();
  /// The new row's Jacobian is zero. The coupling must outlast the row.
  SystemRow& add_row(const Coupling& coupling);
  [[nodiscard]] Vec6* jacobian(const SystemRow& row) { return &jacobians_[row.jacobian]; }
  /// Returns the change of a row's rate for a unit impulse on free bodies, 1/kg or 1/(kg·m²).
  [[nodiscard]] double response(const SystemRow& row) const;

  /// Finds the impulses for these scaled velocities. The states of the rows are its first guess, and it keeps the
  /// factors for as long as they hold, so a call after a change of targets, bounds or velocities is cheap.
  /// Each round after the first updates friction's limits. Every round dissipates, so too few only make friction lag.
  void solve(std::span<const Vec6> velocities, int friction_rounds = 4);
  /// Does the same for the velocities, rows and friction limits of the last call, after a change of targets.
  void solve_again();
  /// Drops the factors, after the caller has changed the state of a row.
  void restart() { factorised_ = false; }
  [[nodiscard]] std::span<const Vec6> change() const { return change_; }
  [[nodiscard]] ImpulseWork work() const;

 private:
  // These are the terms of a line search that are not linear.
  struct SwitchingRow {
    double impulse = 0;  ///< at the start, before it is bounded, N·s
    double step = 0;     ///< of its error, m/s
    const SystemRow* row = nullptr;
  };
  struct SlidingGroup {
    dvec3 error{0};  ///< at the start, m/s
    dvec3 step{0};
    double gain = 0;   ///< kg
    double limit = 0;  ///< N·s
  };

  [[nodiscard]] double apply_jacobian(const SystemRow& row, std::span<const Vec6> velocities) const;
  [[nodiscard]] dvec3 errors_of(const RowGroup& group) const;
  [[nodiscard]] dvec3 impulses_of(const RowGroup& group) const;
  void set_slip(RowGroup& group, const dvec3& slip) const;
  [[nodiscard]] double curvature_of(const RowGroup& group) const;
  void factorise();
  void evaluate_groups();
  void solve_linearised();
  bool update_row_state(SystemRow& row) const;
  bool update_group_state(RowGroup& group) const;
  bool update_states();
  void linearise_exactly();
  glm::dvec2 split_slope();
  [[nodiscard]] double nonlinear_slope(double share) const;
  void search_line();
  void limit_energy();
  void minimise();
  bool update_friction_limits();

  std::vector<Vec6> jacobians_;
  std::uint32_t jacobian_count_ = 0;  ///< that are in use
  std::vector<Vec6> velocities_;      ///< of the last call of `solve`
  std::vector<Vec6> change_;
  std::vector<double> curvatures_;  ///< by group: that which is in the factors, kg
  bool factorised_ = false;
  double tolerance_ = 0;  ///< m/s or rad/s
  // The line search runs from these to the present values.
  std::vector<Vec6> earlier_change_;
  std::vector<double> earlier_errors_;
  std::vector<SwitchingRow> switching_rows_;
  std::vector<SlidingGroup> sliding_groups_;
};

[[gnu::always_inline]] inline SystemRow& RowSystem::add_row(const Coupling& coupling) {
  SystemRow& row = rows.emplace_back(coupling, jacobian_count_);
  jacobian_count_ += coupling.count;
  if (jacobian_count_ + 1 > jacobians_.size()) jacobians_.resize(2 * jacobian_count_);
  // Nearly every row has at most two bodies, and a fixed count is far quicker to clear.
  jacobians_[row.jacobian] = jacobians_[row.jacobian + 1] = Vec6{};
  if (coupling.count > 2) std::fill_n(&jacobians_[row.jacobian + 2], coupling.count - 2, Vec6{});
  return row;
}

inline double RowSystem::response(const SystemRow& row) const {
  double sum = 0;
  for (std::uint32_t i = row.jacobian; i < row.jacobian + row.coupling->count; ++i)
    sum += dot(jacobians_[i], jacobians_[i]);
  return sum;
}

[[gnu::always_inline]] inline double RowSystem::apply_jacobian(const SystemRow& row,
                                                               std::span<const Vec6> velocities) const {
  DoublePair sums{};
  const std::uint32_t* bodies = row.coupling->all_bodies();
  for (std::uint32_t i = 0; i < row.coupling->count; ++i)
    sums += pair_products(jacobians_[row.jacobian + i], velocities[bodies[i]]);
  return sums[0] + sums[1];
}

}  // namespace mulli
