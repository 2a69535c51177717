#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "core/thread_pool.hpp"
#include "state/state.hpp"

namespace mulli {

/// Keeps a fat box around each collider, and a Pair for each two convex parts whose boxes overlap.
class PairSearch {
 public:
  /// Drops the pairs that edits have made void.
  static void purge(WorldState& state);

  /// Gives a new box to each collider that would leave its own in this step.
  void refit_boxes(WorldState& state, ThreadPool& pool);
  /// Passes the new boxes to the broad phase. It may run concurrently with `NarrowPhase::measure`.
  void move_boxes(WorldState& state, BroadPhase& broad_phase) const;

  /// Creates the new pairs of the colliders that are marked as moved.
  void find(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool);

 private:
  /// If both colliders are the same, that one dropped pairs because it is in a crowd, and has to search again.
  struct NewPair {
    std::uint32_t collider_a = kNone;
    std::uint32_t collider_b = kNone;
    std::uint32_t triangle = kNone;

    [[nodiscard]] PairKey key() const { return {pair_key(collider_a, collider_b), triangle}; }
  };

  static void list_new_pairs(const WorldState& state, std::uint32_t other, std::uint32_t slot,
                             std::vector<NewPair>& pairs);

  struct alignas(64) Scratch {
    std::vector<std::uint32_t> colliders;
  };

  ChunkResults<std::uint32_t> refitted_;
  ChunkResults<NewPair> new_pairs_;
  std::vector<Scratch> scratch_;
};

}  // namespace mulli
