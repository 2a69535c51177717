#pragma once

#include "core/thread_pool.hpp"
#include "state/state.hpp"

namespace mulli {

/// The energy and momentum of some things at one moment, in the units of EnergyAccount.
struct EnergyTotals {
  double moving = 0;
  double turning = 0;
  double gravitational = 0;
  double elastic = 0;
  dvec3 momentum{0};
  dvec3 angular_momentum{0};

  /// Returns the point's own energy.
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

/// A link's span, from its first end to its second, and how fast it grows.
struct Extension {
  vec3 direction{0};
  float length = 0;  ///< m
  float rate = 0;    ///< m/s
};

Extension extension_of(const WorldState& state, const Link& link);

/// About its centre of mass, kg·m²/s.
vec3 spin_momentum(const Body& body);

struct BodyNote {
  vec3 velocity{0};
  vec3 angular_velocity{0};
  double energy = 0;             ///< J
  std::uint32_t generation = 0;  ///< 0 for an empty slot
  bool kinematic = false;
  bool damped = false;
};

/// Of a link or a joint.
struct TieNote {
  float coordinate = 0;  ///< or length
  float rate = 0;
  float rest = 0;
  float elastic = 0;  ///< J
};

/// What a world holds between two steps, in all and by slot.
struct Inventory {
  void take(const WorldState& state, ThreadPool& pool);

  EnergyTotals held;
  double soft_energy = 0;  ///< of all cloth and hair, J
  std::vector<BodyNote> bodies;
  std::vector<TieNote> links;
  std::vector<TieNote> joints;
  std::vector<double> gas;  ///< by aggregate, J
};

/// Sums `add(index, sum)` over a range in an order that does not depend on the threads.
template <class Sum, class Add>
Sum sum_over(std::uint32_t count, ThreadPool& pool, const Add& add, std::uint32_t grain = 512) {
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
