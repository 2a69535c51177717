#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "core/thread_pool.hpp"
#include "state/state.hpp"

namespace mulli {

/// The box of a collider as its body stands now.
Aabb world_bounds(const Collider& collider, const Body& body);

/// Keeps a box around each collider, and a pair in the table for each two whose boxes overlap.
class PairSearch {
 public:
  /// Drops the pairs that edits have made void.
  static void purge(WorldState& state);

  /// Gives a new box to each collider that would leave its own in this step.
  void refit_boxes(WorldState& state, ThreadPool& pool);
  /// Tells the broad phase of the new boxes. It may run beside `NarrowPhase::measure`.
  void move_boxes(WorldState& state, BroadPhase& broad_phase) const;

  /// Makes the pairs of the colliders that have moved.
  void find(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool);

 private:
  struct alignas(64) Found {
    std::vector<std::uint32_t> colliders;
  };

  ChunkResults<std::uint32_t> refitted_;
  ChunkResults<glm::uvec2> fresh_;  ///< a collider that is named twice is in a crowd, and has to look again
  std::vector<Found> found_;
};

}  // namespace mulli
