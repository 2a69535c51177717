#pragma once

#include <mulli/internal/quantities.hpp>

#include <span>
#include <string_view>

namespace mulli::internal {

struct SensorCall {
  const FormulaContext& now;
  std::span<const Thing> things;  ///< a handle is stale or null if its thing has been removed
  const double* numbers;
};

/// A function of formulas that looks at the world. Its arguments are things, and then numbers.
struct Sensor {
  std::string_view name;
  std::string_view parameters;
  std::size_t least_things = 0;
  std::size_t most_things = 0;
  std::size_t numbers = 0;
  std::string_view unit;
  double (*read)(const SensorCall&) = nullptr;
  /// Returns whether a thing can be the argument at an index. It is null if any thing can.
  bool (*takes)(const World&, const Thing&, std::size_t) = nullptr;
  std::string_view needs;  ///< what to say if it cannot
  std::size_t memory = 0;  ///< 1 if it reads contacts, which a file does not hold
};

std::span<const Sensor> sensors();

/// Returns whether a thing is a body that can be a zone: one of convex parts.
bool is_zone(const World& world, const Thing& thing);
/// Returns the moving bodies and the particles whose centres of mass are inside such a body.
std::vector<Thing> things_inside(const World& world, BodyId zone);

}  // namespace mulli::internal
