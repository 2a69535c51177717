#pragma once

#include "collision/broad_phase.hpp"
#include "core/thread_pool.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

#include <functional>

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

  /// Begins a step. Gives a new box to each collider that would leave its own in it.
  void refit_boxes(WorldState& state, ThreadPool& pool);
  /// Tells the broad phase of the new boxes. It may run beside `measure`.
  void move_boxes(WorldState& state, BroadPhase& broad_phase) const;

  /// Makes the contacts of the colliders that have moved.
  void find(WorldState& state, BroadPhase& broad_phase, ThreadPool& pool);

  /// Measures the contacts that this step has not, and wakes the islands that they touch.
  void measure(WorldState& state, ThreadPool& pool, const std::function<void()>& meanwhile = {});

  /// One for each contact that has a point. No contact may be added after this.
  void list_edges(WorldState& state, EdgeRuns& runs);

  /// After the solver: reports touches and hits.
  void report(WorldState& state, ThreadPool& pool);

 private:
  /// Of a run of contacts. The lists are of their indices.
  struct alignas(64) Chunk {
    const Contact* base = nullptr;  ///< where the contacts lay when the edges were made
    std::vector<Edge> edges;
    std::vector<std::uint32_t> parted;
    std::vector<std::uint32_t> sleepers;  ///< that touch something that sleeps
    std::vector<std::uint32_t> news;      ///< that have begun or ended a touch, or were hit
  };

  struct alignas(64) Found {
    std::vector<std::uint32_t> colliders;
  };

  static void measure_run(WorldState& state, std::uint32_t begin, std::uint32_t end, Chunk& chunk);
  [[nodiscard]] std::span<Chunk> chunks() { return std::span(chunks_).first(used_); }

  ChunkResults<std::uint32_t> refitted_;
  ChunkResults<glm::uvec2> fresh_;
  std::vector<Found> found_;
  std::vector<Chunk> chunks_;
  std::uint32_t used_ = 0;
  std::uint32_t measured_ = 0;
};

}  // namespace mulli
