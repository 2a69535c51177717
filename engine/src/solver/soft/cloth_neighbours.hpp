#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/state.hpp"

#include <span>

namespace mulli {

/// A body or particle that a cloth may touch, or is clipped to.
struct Obstacle {
  std::uint32_t body = 0;
  std::uint32_t collider = kNone;  ///< none for a particle, and for a clip
  std::uint32_t triangle = kNone;  ///< the triangle, if the collider is a mesh
};

/// The bodies and cloths that each awake cloth may touch in a step.
class ClothNeighbours {
 public:
  /// Finds the neighbours and wakes those that sleep. If anything woke, it has to run again.
  void find(WorldState& state, const BroadPhase& broad_phase);

  [[nodiscard]] const std::vector<std::uint32_t>& awake() const { return awake_; }
  [[nodiscard]] const std::vector<Obstacle>& obstacles(std::uint32_t cloth) const { return obstacles_[cloth]; }
  /// The pairs of cloths that may collide with each other.
  [[nodiscard]] const std::vector<glm::uvec2>& pairs() const { return pairs_; }

 private:
  void find_obstacles(const WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot);
  void find_pairs(WorldState& state);

  std::vector<std::uint32_t> awake_;
  std::vector<std::vector<Obstacle>> obstacles_;
  std::vector<glm::uvec2> pairs_;
  std::vector<std::uint32_t> found_;
};

}  // namespace mulli
