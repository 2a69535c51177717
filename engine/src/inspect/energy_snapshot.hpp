#pragma once

#include "core/thread_pool.hpp"
#include "state/state.hpp"

namespace mulli {

/// The summed energy (J), momentum (kg·m/s) and angular momentum (kg·m²/s) of some objects, as in EnergyAccount.
struct EnergyTotals {
  double moving = 0;
  double turning = 0;
  double gravitational = 0;
  double elastic = 0;
  dvec3 momentum{0};
  dvec3 angular_momentum{0};

  /// Adds a point mass to the totals, and returns its kinetic plus potential energy, J.
  double add_point(double mass, const dvec3& position, const dvec3& velocity, const dvec3& gravity) {
    const double kinetic = mass * glm::dot(velocity, velocity) / 2;
    const double potential = -mass * glm::dot(gravity, position);
    moving += kinetic;
    gravitational += potential;
    momentum += mass * velocity;
    angular_momentum += mass * glm::cross(position, velocity);
    return kinetic + potential;
  }
  void operator+=(const EnergyTotals& other);
  [[nodiscard]] double energy() const { return moving + turning + gravitational + elastic; }
};

/// The direction and distance from a link's first end to its second, and the rate at which that distance grows.
struct Extension {
  vec3 direction{0};
  float length = 0;  ///< m
  float rate = 0;    ///< m/s
};

Extension extension_of(const WorldState& state, const Link& link);

/// Returns a body's angular momentum about its centre of mass, kg·m²/s.
vec3 spin_momentum(const Body& body);

/// The state of a body or particle between two steps.
struct BodySample {
  vec3 velocity{0};              ///< m/s
  vec3 angular_velocity{0};      ///< rad/s
  double energy = 0;             ///< J
  std::uint32_t generation = 0;  ///< 0 for an empty slot
  bool kinematic = false;
  bool damped = false;
};

/// The state of a link or a joint between two steps.
struct ConstraintSample {
  float coordinate = 0;  ///< a joint's coordinate or a link's length, rad or m
  float rate = 0;        ///< rad/s or m/s
  float rest = 0;        ///< the coordinate at which its spring is slack, rad or m
  float elastic = 0;     ///< the energy in its spring, J
};

/// The energy of a world between two steps, in total and for each slot.
struct EnergySnapshot {
  void capture(const WorldState& state, ThreadPool& pool);

  EnergyTotals totals;
  double soft_energy = 0;  ///< the energy of all cloth and hair, J
  std::vector<BodySample> bodies;
  std::vector<ConstraintSample> links;
  std::vector<ConstraintSample> joints;
  std::vector<double> aggregates;  ///< by slot: the energy in a blob's gas or a rope's bending, J
};

/// A parallel reduction: calls `add(index, sum)` for each index below `count`, and adds up the partial sums in an order
/// that does not depend on the threads.
template <class Sum, class Add>
Sum parallel_sum(std::uint32_t count, ThreadPool& pool, const Add& add, std::uint32_t grain = 512) {
  std::vector<Sum> parts((count + grain - 1) / grain);
  pool.run_ranges(count, grain, [&](std::uint32_t begin, std::uint32_t end) {
    Sum sum{};
    for (std::uint32_t index = begin; index < end; ++index) add(index, sum);
    parts[begin / grain] = sum;
  });
  Sum total{};
  for (const Sum& part : parts) total += part;
  return total;
}

}  // namespace mulli
