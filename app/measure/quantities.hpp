#pragma once

// Every number that a formula can name.

#include "measure/scalar_properties.hpp"

#include <mulli/energy.hpp>
#include <mulli/inspect.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::app {

/// A world, with what is known of its past. What is not kept is null.
struct FormulaContext {
  const World& world;
  const EnergyAccount* energy = nullptr;
  const Impact* impact = nullptr;  ///< the latest
};

/// What a quantity is of.
enum class Scope : std::uint8_t { World, Energy, Engine, Impact, Thing };
inline constexpr std::array<std::string_view, 4> kScopeWords{"world", "energy", "engine", "impact"};

struct Quantity {
  std::string key;
  std::string_view unit;
  std::string_view group;  ///< in a menu
  /// A quantity of a thing needs that thing to exist.
  std::function<double(const FormulaContext&)> read;
};

/// What is measured, then each number among the fields. `thing` is read only for Scope::Thing.
std::vector<Quantity> quantities_of(const World& world, Scope scope, const Thing& thing);

/// Nothing unless it is a body or a particle.
std::optional<Target> as_solid(const Thing& thing);
glm::vec3 net_force(const std::vector<Force>& forces);
/// About its centre of mass, kg·m²/s.
glm::vec3 angular_momentum(const World& world, BodyId id);
/// How many pairs a test of every convex part against every other would take.
double brute_force_pairs(const World& world);

}  // namespace mulli::app
