// The cost is piecewise quadratic, apart from sliding groups. So each iteration takes a guess at which rows are at a
// bound, and solves the linear system of that guess. The first iterations take whole steps (the primal-dual active set
// method), which is quick but can cycle. The later ones are Newton steps with an exact line search, which cannot.
#include "solver/direct/row_system.hpp"

#include "core/pool.hpp"

#include <algorithm>
#include <cstring>

namespace mulli {
namespace {

constexpr int kActiveSetIterations = 5;
constexpr int kNewtonIterations = 30;

/// A speed below this is rounding, m/s or rad/s.
constexpr double kLeastTolerance = 1e-6;
/// A friction impulse may be off by this share of its limit.
constexpr double kFrictionTolerance = 0.02;

dvec3 exact_impulse(double gain, double limit, const dvec3& error) {
  const double size = gain * glm::length(error);
  return error * (size > limit ? -gain * limit / size : -gain);
}

}  // namespace

void RowSystem::truncate(std::uint32_t count) {
  if (count < rows.size()) jacobian_count_ = rows[count].jacobian;
  rows.erase(rows.begin() + count, rows.end());
  factorised_ = false;
}

void RowSystem::clear() {
  truncate(0);
  groups.clear();
}

dvec3 RowSystem::errors_of(const RowGroup& group) const {
  return {rows[group.first].error, rows[group.first + 1].error, group.count > 2 ? rows[group.first + 2].error : 0};
}

dvec3 RowSystem::impulses_of(const RowGroup& group) const {
  return {rows[group.first].impulse, rows[group.first + 1].impulse,
          group.count > 2 ? rows[group.first + 2].impulse : 0};
}

// Newton's model of sliding has no stiffness along the slip, so its step overshoots a group that is about to stick. The
// primal-dual model of Chan, Golub and Mulet keeps some, for as long as the last impulse does not oppose the slip.
void RowSystem::set_slip(RowGroup& group, const dvec3& slip) const {
  const dvec3 impulse = impulses_of(group);
  const double scale = std::max(group.limit, glm::length(impulse)) * glm::length(slip);
  group.slip = slip;
  group.alignment = group.limit > 0 && scale > 0 ? std::clamp(-glm::dot(impulse, slip) / scale, 0.0, 1.0) : 1;
}

// A sliding group's impulse has a fixed size, so it changes only across the slip, by limit/|slip| for each unit.
double RowSystem::curvature_of(const RowGroup& group) const {
  const double gain = group.limit > 0 ? rows[group.first].gain : 0;
  return group.slip == dvec3(0) ? gain : std::min(gain, group.limit / glm::length(group.slip));
}

void RowSystem::factorise() {
  matrix.set_identity();
  const auto holds = [](const SystemRow& row) { return row.state == RowState::Holding && row.gain > 0; };
  for (const SystemRow* row = rows.data(); row != rows.data() + rows.size(); ++row) {
    if (!holds(*row)) continue;
    const auto joins = [&](int later) { return holds(row[later]) && row[later].coupling == row->coupling; };
    if (rows.data() + rows.size() - row > 2 && joins(1) && joins(2)) {
      matrix.add_outer_products(*row->coupling, &jacobians_[row->jacobian], {row[0].gain, row[1].gain, row[2].gain});
      row += 2;
    } else {
      matrix.add_outer_product(*row->coupling, &jacobians_[row->jacobian], row->gain);
    }
  }
  curvatures_.clear();
  for (const RowGroup& group : groups) {
    const double curvature = curvatures_.emplace_back(curvature_of(group));
    if (curvature == 0) continue;
    const Coupling& coupling = *rows[group.first].coupling;
    const dvec3 direction = group.slip == dvec3(0) ? group.slip : glm::normalize(group.slip);
    std::array<Vec6, kMaxRowBodies> along{};
    for (std::uint32_t i = 0; i < group.count; ++i) {
      const Vec6* jacobian = &jacobians_[rows[group.first + i].jacobian];
      matrix.add_outer_product(coupling, jacobian, curvature);
      for (std::uint32_t body = 0; body < coupling.count; ++body)
        add_scaled(along[body], jacobian[body], direction[static_cast<int>(i)]);
    }
    if (direction != dvec3(0)) matrix.add_outer_product(coupling, along.data(), -curvature * group.alignment);
  }
  matrix.factorise();
  factorised_ = true;
}

// Sets the impulses that the groups' present states and errors give, which are linear in the errors.
void RowSystem::evaluate_groups() {
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const RowGroup& group = groups[index];
    const dvec3 error = errors_of(group);
    dvec3 impulse = -curvatures_[index] * error;
    if (group.slip != dvec3(0)) {
      const dvec3 direction = glm::normalize(group.slip);
      const double along = glm::dot(direction, impulse);
      const double at_slip = -curvatures_[index] * glm::length(group.slip);
      impulse -= direction * (group.limit + at_slip + group.alignment * (along - at_slip));
    }
    for (std::uint32_t i = 0; i < group.count; ++i) rows[group.first + i].impulse = impulse[static_cast<int>(i)];
  }
}

void RowSystem::solve_linearised() {
  if (!factorised_) factorise();
  const auto set_error = [](SystemRow& row, double error) {
    row.error = error;
    row.impulse = row.state == RowState::AtLower   ? row.lower
                  : row.state == RowState::AtUpper ? row.upper
                                                   : row.preload - row.gain * error;
  };
  for (SystemRow& row : rows) set_error(row, row.initial_rate - row.target);
  evaluate_groups();
  std::memset(change_.data(), 0, change_.size() * sizeof(Vec6));
  for (const SystemRow& row : rows) {
    if (row.impulse == 0) continue;
    const Coupling& coupling = *row.coupling;
    const Vec6* jacobian = &jacobians_[row.jacobian];
    const double impulse = row.impulse;
    Vec6* change = change_.data();
    const std::uint32_t* bodies = coupling.all_bodies();
    for (std::uint32_t i = 0, count = coupling.count; i < count; ++i)
      add_scaled(change[bodies[i]], jacobian[i], impulse);
  }
  matrix.solve(change_);
  for (SystemRow& row : rows) set_error(row, row.error + apply_jacobian(row, change_));
  evaluate_groups();
}

// A row that leaves one bound holds first. The range of errors in which it holds is so narrow that it would otherwise
// jump from bound to bound for ever.
inline bool RowSystem::update_row_state(SystemRow& row) const {
  const double wanted = row.preload - row.gain * row.error;
  if (row.state == RowState::Holding) {
    const double excess = std::max(row.lower - wanted, wanted - row.upper);
    if (excess <= 0 || excess * response(row) <= tolerance_) return false;
    row.state = wanted < row.lower ? RowState::AtLower : RowState::AtUpper;
    return true;
  }
  if (row.state == RowState::InGroup || row.lower == row.upper) return false;
  const double shortfall = row.state == RowState::AtLower ? wanted - row.lower : row.upper - wanted;
  if (shortfall <= row.gain * tolerance_) return false;
  row.state = RowState::Holding;
  return true;
}

bool RowSystem::update_group_state(RowGroup& group) const {
  const SystemRow* row = &rows[group.first];
  const dvec3 error = errors_of(group);
  const dvec3 impulse = impulses_of(group);
  const double miss = glm::length(impulse - exact_impulse(row->gain, group.limit, error));
  if (miss <= kFrictionTolerance * group.limit || miss * response(*row) <= tolerance_) return false;
  // A group that is all but still may push in any direction.
  if (glm::length(error) <= tolerance_ && glm::length(impulse) <= (1 + kFrictionTolerance) * group.limit) return false;
  const bool stops = group.slip != dvec3(0) && glm::dot(error, glm::normalize(group.slip)) * row->gain <= group.limit;
  set_slip(group, stops ? dvec3(0) : error);
  return true;
}

// Returns whether any state was wrong.
bool RowSystem::update_states() {
  bool changed = false;
  for (SystemRow& row : rows) {
    if (row.lower > -kUnbounded || row.upper < kUnbounded) changed = update_row_state(row) || changed;
  }
  for (RowGroup& group : groups) changed = update_group_state(group) || changed;
  factorised_ = factorised_ && !changed;
  return changed;
}

// Gives every row the state that its present error implies, so that the next step is a direction of descent.
void RowSystem::linearise_exactly() {
  for (SystemRow& row : rows) {
    if (row.state == RowState::InGroup) continue;
    const double wanted = row.preload - row.gain * row.error;
    row.state = wanted < row.lower || row.lower == row.upper ? RowState::AtLower
                : wanted > row.upper                         ? RowState::AtUpper
                                                             : RowState::Holding;
  }
  for (RowGroup& group : groups) {
    const dvec3 error = errors_of(group);
    set_slip(group, rows[group.first].gain * glm::length(error) > group.limit ? error : dvec3(0));
  }
  factorised_ = false;
}

// The slope of the cost along a step is linear in the share of the step, apart from the rows that reach or leave a
// bound and the groups that slide. This lists those, and returns the others' slope at the start and its rise.
glm::dvec2 RowSystem::split_slope() {
  glm::dvec2 linear(0);
  switching_rows_.clear();
  sliding_groups_.clear();
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const SystemRow& row = rows[index];
    if (row.state == RowState::InGroup) continue;
    const double step = row.error - earlier_errors_[index];
    const double start = row.preload - row.gain * earlier_errors_[index];
    const auto [least, most] = std::minmax({start, start - row.gain * step});
    if (least >= row.lower && most <= row.upper) {
      linear += glm::dvec2(-start, row.gain * step) * step;
    } else if (most <= row.lower || least >= row.upper) {
      linear.x -= (most <= row.lower ? row.lower : row.upper) * step;
    } else {
      switching_rows_.push_back({start, step, &row});
    }
  }
  for (const RowGroup& group : groups) {
    const double* earlier = &earlier_errors_[group.first];
    const dvec3 start(earlier[0], earlier[1], group.count > 2 ? earlier[2] : 0);
    const dvec3 step = errors_of(group) - start;
    const double gain = rows[group.first].gain;
    if (gain * std::max(glm::length(start), glm::length(start + step)) <= group.limit) {
      linear += gain * glm::dvec2(glm::dot(start, step), glm::dot(step, step));
    } else if (group.limit > 0) {
      sliding_groups_.push_back({start, step, gain, group.limit});
    }
  }
  return linear;
}

double RowSystem::nonlinear_slope(double share) const {
  double slope = 0;
  for (const auto& [start, step, row] : switching_rows_)
    slope -= std::clamp(start - row->gain * share * step, row->lower, row->upper) * step;
  for (const auto& [start, step, gain, limit] : sliding_groups_)
    slope -= glm::dot(exact_impulse(gain, limit, start + share * step), step);
  return slope;
}

// The cost is convex, so its slope rises along the step, and bisection finds the minimum. The far end of the bracket
// is taken, so that a row which has just begun to hold is counted as holding.
void RowSystem::search_line() {
  constexpr int kBisections = 34;  // A rigid row holds over about 10⁻¹⁰ of a step at the least.
  glm::dvec2 linear = split_slope();
  for (std::size_t body = 0; body < change_.size(); ++body) {
    add_scaled(change_[body], earlier_change_[body], -1);
    linear += glm::dvec2(dot(earlier_change_[body], change_[body]), dot(change_[body], change_[body]));
  }
  const auto rises = [&](double share) { return linear.x + share * linear.y + nonlinear_slope(share) > 0; };
  double low = 0;
  double high = 1;
  for (int bisection = rises(1) ? 0 : kBisections; bisection < kBisections; ++bisection) {
    const double middle = (low + high) / 2;
    (rises(middle) ? high : low) = middle;
  }
  for (std::size_t body = 0; body < change_.size(); ++body) {
    add_scaled(earlier_change_[body], change_[body], high);
    change_[body] = earlier_change_[body];
  }
  for (std::size_t index = 0; index < rows.size(); ++index)
    rows[index].error = earlier_errors_[index] + high * (rows[index].error - earlier_errors_[index]);
}

void RowSystem::minimise() {
  for (int iteration = 0; iteration < kActiveSetIterations; ++iteration) {
    solve_linearised();
    if (!update_states()) return;
  }
  for (int iteration = 0; iteration < kNewtonIterations; ++iteration) {
    earlier_change_ = change_;
    earlier_errors_.clear();
    for (const SystemRow& row : rows) earlier_errors_.push_back(row.error);
    linearise_exactly();
    solve_linearised();
    if (!update_states()) return;
    search_line();
  }
  limit_energy();
}

// An iterate that has not converged may be far from any solution. It is shortened until it adds no kinetic energy.
void RowSystem::limit_energy() {
  double linear = 0;
  double quadratic = 0;
  for (std::size_t body = 0; body < change_.size(); ++body) {
    linear += dot(velocities_[body], change_[body]);
    quadratic += dot(change_[body], change_[body]) / 2;
  }
  if (linear + quadratic <= 0) return;
  const double share = std::max(-linear / quadratic, 0.0);
  for (Vec6& change : change_) add_scaled(change, change, share - 1);
  for (SystemRow& row : rows) {
    row.error = std::lerp(row.initial_rate - row.target, row.error, share);
    row.impulse *= share;
  }
}

// Returns whether any limit has moved enough to change the solution.
bool RowSystem::update_friction_limits() {
  bool changed = false;
  for (RowGroup& group : groups) {
    if (group.normal_count == 0) continue;
    double load = 0;
    for (std::uint32_t i = 0; i < group.normal_count; ++i) load += std::max(rows[group.first_normal + i].impulse, 0.0);
    const double limit = group.coefficient * load;
    const SystemRow& row = rows[group.first];
    const double used = std::min(row.gain * glm::length(errors_of(group)), group.limit);
    const double miss = group.slip == dvec3(0) && group.limit > 0 ? used - limit : std::abs(used - limit);
    if (miss <= kFrictionTolerance * limit || miss * response(row) <= tolerance_) continue;
    group.limit = limit;
    if (group.slip != dvec3(0) || used == 0) group.slip = errors_of(group);
    changed = true;
  }
  factorised_ = factorised_ && !changed;
  return changed;
}

// Each round holds friction's limits while it minimises the cost. The next takes them from the normal impulses.
void RowSystem::solve(std::span<const Vec6> velocities, int friction_rounds) {
  velocities_.assign(velocities.begin(), velocities.end());
  change_.resize(velocities.size());
  for (RowGroup& group : groups) group.alignment = 1;
  for (SystemRow& row : rows) row.initial_rate = row.fixed_rate + apply_jacobian(row, velocities);
  solve_again();
  for (int round = 1; round < friction_rounds && update_friction_limits(); ++round) solve_again();
}

void RowSystem::solve_again() {
  double largest = 0;
  for (SystemRow& row : rows) {
    const double error = row.initial_rate - row.target;
    const bool one_sided = (row.lower == -kUnbounded) != (row.upper == kUnbounded);
    if (one_sided) largest = std::max(largest, row.upper == kUnbounded ? -error : error);
  }
  tolerance_ = std::max(relative_tolerance * largest, kLeastTolerance);
  minimise();
  for (SystemRow& row : rows) row.impulse = std::clamp(row.impulse, row.lower, row.upper);
}

ImpulseWork RowSystem::work() const {
  ImpulseWork work;
  for (const SystemRow& row : rows) work.linear += row.impulse * row.initial_rate;
  for (const Vec6& change : change_) work.quadratic += dot(change, change) / 2;
  return work;
}

}  // namespace mulli
