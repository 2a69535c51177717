#pragma once

#include "collision/broad_phase.hpp"
#include "core/thread_pool.hpp"
#include "solver/edge.hpp"
#include "world/state.hpp"

namespace mulli {

/// The box of a collider as its body stands now.
Aabb world_bounds(const Collider& collider, const Body& body);

/// Reports the end of its touch. The last contact takes its place.
void destroy_contact(WorldState& state, std::uint32_t index);

/// Keeps a contact for each pair of colliders whose boxes overlap, and its patch up to date.
class Pairs {
 public:
  /// Drops the contacts that edits have made void.
  static void purge(WorldState& state);

  /// Gives a new box to each collider that would leave its own in this step.
  void update_boxes(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool);

  /// Makes the contacts of the colliders that have moved.
  void find(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool);

  /// Measures the contacts from `first` on, and wakes the islands that they touch.
  void measure_from(std::uint32_t first, WorldState& state, ThreadPool& pool);

  /// After the solver: reports touches and hits.
  void report(WorldState& state, ThreadPool& pool);

  /// One for each contact; those with no record do not touch.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }

  /// Points the edges at their contacts, once these have stopped moving in memory.
  void bind_edges(WorldState& state);

 private:
  struct Change {
    std::uint32_t contact = 0;
    bool parted = false;  ///< else it touches something that sleeps
  };

  struct alignas(64) Found {
    std::vector<std::uint32_t> colliders;
  };

  ChunkResults<std::uint32_t> indices_;
  ChunkResults<glm::uvec2> fresh_;
  ChunkResults<Change> changes_;
  std::vector<std::uint32_t> parted_;
  std::vector<Found> found_;
  std::vector<Edge> edges_;
};

}  // namespace mulli
