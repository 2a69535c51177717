#pragma once

// The quantities that a formula can refer to.

#include <mulli/internal/scalar_properties.hpp>

#include <mulli/energy.hpp>
#include <mulli/inspect.hpp>

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::internal {

/// The ray of a distance sensor, m.
struct SensorRay {
  glm::dvec3 from{0};
  glm::dvec3 to{0};
  bool hit = false;
};

/// The pairs of things that touched in the last step, sorted. Each is listed both ways round.
using TouchingPairs = std::vector<std::pair<Thing, Thing>>;

/// What a formula is evaluated against: a world, and optional data about its past, which is null if it is not recorded.
struct FormulaContext {
  const World& world;
  const EnergyAccount* energy = nullptr;
  const Impact* impact = nullptr;  ///< the most recent impact
  std::span<const double> variables;
  std::bitset<64> keys;
  Outcome outcome = Outcome::None;
  std::uint32_t seed = 0;
  double time_offset = 0;                        ///< is added to the world's time, s
  bool resumed = false;                          ///< whether touching() gives what was remembered
  std::vector<SensorRay>* rays = nullptr;        ///< if it is not null, it gets each ray that is cast
  mutable std::optional<TouchingPairs> touches;  ///< is filled on first use
};

/// The kind of subject that a quantity belongs to.
enum class Scope : std::uint8_t { World, Energy, Engine, Impact, Thing, Variable };
inline constexpr std::array<std::string_view, 4> kScopeWords{"world", "energy", "engine", "impact"};

struct Quantity {
  std::string key;
  std::string_view unit;
  std::string_view group;  ///< the submenu that lists it
  /// Reads the value. For a quantity of a thing, that thing must exist.
  std::function<double(const FormulaContext&)> read;
};

/// Returns the measured quantities of a subject, then its numeric fields. `thing` is used only for Scope::Thing.
std::vector<Quantity> quantities_of(const World& world, Scope scope, const Thing& thing);
/// Returns one of those quantities, in a fraction of the time that listing them takes.
std::optional<Quantity> find_quantity(const World& world, Scope scope, const Thing& thing, std::string_view key);

/// Returns the thing as a Target if it is a body or a particle, and otherwise nothing.
std::optional<Target> as_solid(const Thing& thing);
glm::vec3 net_force(const std::vector<Force>& forces);
/// Returns a body's angular momentum about its centre of mass, kg·m²/s.
glm::vec3 angular_momentum(const World& world, BodyId id);
/// Returns the number of pairs that testing every convex part against every other would take.
double brute_force_pairs(const World& world);

}  // namespace mulli::internal
