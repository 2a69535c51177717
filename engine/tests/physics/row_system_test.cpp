// The direct solver against a brute-force reference: projected Gauss-Seidel, run until it stops changing.
#include "solver/direct/row_system.hpp"
#include "support/worlds.hpp"

#include <deque>

namespace mulli::test {
namespace {

Vec6 random_vector(TestRng& rng) {
  Vec6 vector;
  for (double& component : vector) component = rng.between(-1, 1);
  return vector;
}

/// Solves impulse = clamp(−gain × error) row by row.
std::vector<Vec6> reference_change(RowSystem& system, const std::vector<Vec6>& velocities) {
  std::vector<Vec6> change(velocities.size());
  std::vector<double> impulses(system.rows.size());
  for (double changed = 1; changed > 1e-11;) {
    changed = 0;
    for (std::size_t index = 0; index < impulses.size(); ++index) {
      const SystemRow& row = system.rows[index];
      const std::span<const std::uint32_t> bodies(row.coupling->bodies.data(), row.coupling->count);
      const Vec6* jacobian = system.jacobian(row);
      double error = -row.target;
      for (std::size_t i = 0; i < bodies.size(); ++i)
        error += dot(jacobian[i], velocities[bodies[i]]) + dot(jacobian[i], change[bodies[i]]);
      const double wanted =
          impulses[index] - (error + impulses[index] / row.gain) / (system.response(row) + 1 / row.gain);
      const double step = std::clamp(wanted, row.lower, row.upper) - impulses[index];
      impulses[index] += step;
      for (std::size_t i = 0; i < bodies.size(); ++i) add_scaled(change[bodies[i]], jacobian[i], step);
      changed += std::abs(step);
    }
  }
  return change;
}

TEST(RowSystem, AgreesWithGaussSeidelOnAnyGraph) {
  for_seeds(40, [](TestRng& rng) {
    const int bodies = rng.integer(1, 15);
    std::vector<std::vector<std::uint32_t>> members(rng.integer(1, 3 * bodies));
    std::vector<NodePair> pairs;
    for (std::vector<std::uint32_t>& row : members) {
      for (int tries = rng.integer(1, 4); tries > 0; --tries) {
        const auto body = static_cast<std::uint32_t>(rng.integer(0, bodies - 1));
        if (std::ranges::count(row, body) > 0) continue;
        for (const std::uint32_t other : row) pairs.emplace_back(other, body);
        row.push_back(body);
      }
    }
    RowSystem system;
    system.relative_tolerance = 0;
    system.matrix.analyse(bodies, pairs, true, allowed_simd_targets());
    std::deque<Coupling> couplings;
    for (const std::vector<std::uint32_t>& own : members) {
      couplings.push_back(system.matrix.coupling(own));
      for (int count = rng.integer(1, 3); count > 0; --count) {
        SystemRow& row = system.add_row(couplings.back());
        std::generate_n(system.jacobian(row), own.size(), [&] { return random_vector(rng); });
        row.gain = rng.log_between(0.1F, 1000);
        row.target = rng.between(-1, 1);
        if (rng.integer(0, 1) == 0) row.lower = -rng.between(0, 0.2F);
        if (rng.integer(0, 2) == 0) row.upper = rng.between(0, 0.2F);
      }
    }
    std::vector<Vec6> velocities(bodies);
    std::ranges::generate(velocities, [&] { return random_vector(rng); });
    system.solve(velocities);
    std::vector<Vec6> error = reference_change(system, velocities);
    for (int body = 0; body < bodies; ++body) {
      add_scaled(error[body], system.change()[body], -1);
      EXPECT_LT(dot(error[body], error[body]), 1e-9);
    }
  });
}

}  // namespace
}  // namespace mulli::test
