#pragma once

#include <mulli/internal/things.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace mulli::internal {

/// The definitions of some things, from which a rule spawns copies. The copies have no names.
class Prototype {
 public:
  /// Takes every thing of a part.
  explicit Prototype(const World& part);
  /// Takes one thing as it is now, and for an aggregate also its particles and the links between them.
  Prototype(const World& world, const Thing& thing);

  /// Returns whether a thing can be copied alone, which one that is fixed to others cannot.
  static bool can_copy(const Thing& thing) { return !is_one_of<JointId, LinkId, GearId, HairId, ThrusterId>(thing); }

  [[nodiscard]] double size() const { return size_; }  ///< in the units of kSpawnCap
  /// Adds a copy whose centre is at a position (m), and returns its things. A velocity (m/s) takes the place of theirs.
  /// If it throws Error, it has added nothing.
  std::vector<Thing> spawn(World& world, const glm::dvec3& position, const std::optional<glm::vec3>& velocity) const;

 private:
  void take(const World& world, const std::vector<Thing>& things);

  std::vector<std::pair<Thing, Definition>> things_;  ///< sorted by handle, and so in the order of the lists
  glm::dvec3 centre_{0};                              ///< m
  double size_ = 0;
};

/// Returns the size of a thing that has been spawned, in the units of kSpawnCap.
double spawned_size(const World& world, const Thing& thing);

}  // namespace mulli::internal
