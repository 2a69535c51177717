#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "core/thread_pool.hpp"
#include "matter/grain_kernels.hpp"
#include "matter/liquid_boundary.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// Finds what each particle may hit in a step: other particles through the cell-sorted grid, bodies through the
/// broad phase.
class ParticlePairs {
 public:
  /// Finds the contacts, and wakes the islands that they touch. If any woke, it has to be called again.
  void find(WorldState& state, const BroadPhase& broad_phase, ThreadPool& pool);

  /// Stores the contacts that were found in the state, and lists their edges for the solver.
  void commit(WorldState& state, ThreadPool& pool);

  void list_edges(EdgeRuns& runs);
  [[nodiscard]] std::uint32_t count() const { return count_of(edges_); }
  /// Returns how many particles overlap too many others to get a contact with each.
  [[nodiscard]] std::uint32_t crowded() const;

 private:
  /// A convex part of a body, with its `step_bounds`.
  struct NearPart {
    Aabb box;
    std::uint32_t collider = kNone;
    std::uint32_t triangle = kNone;
  };

  /// The results and scratch space for one run of particles, which one thread handles.
  struct alignas(64) Chunk {
    std::vector<std::uint32_t> probes, balls;  ///< the pairs that get a GrainContact, as in GridPairs
    std::uint32_t pairs = 0;
    std::vector<Contact> contacts;
    std::vector<LiquidBoundary> boundaries;
    std::vector<glm::uvec2> bouncing;  ///< pairs of particles with restitution, in order of the second
    std::size_t bounced = 0;           ///< how many of those have been collided
    std::uint32_t last = kNone;        ///< the particle whose pairs came last
    float overlap_budget = 0;          ///< what that particle has left of kMaxCrowd, m²
    std::uint32_t crowded = 0;         ///< how many particles have used that up
    std::vector<std::uint32_t> colliders;
    std::vector<NearPart> parts;
    std::vector<std::uint32_t> sleepers;
    glm::uvec3 place{0};  ///< where its grain contacts, other contacts and boundaries start among all
  };

  static void find_parts(const WorldState& state, const BroadPhase& broad_phase, const Aabb& box, Chunk& chunk);
  void sort(const WorldState& state, ThreadPool& pool);
  void order_awake(WorldState& state) const;
  bool accept_pair(std::uint32_t first, std::uint32_t second, const WorldState& state, Chunk& chunk) const;
  void pair_particles(GridPairs pairs, const WorldState& state, Chunk& chunk) const;
  void commit(Chunk& chunk, WorldState& state);
  void bounce(std::uint32_t index, const WorldState& state, Chunk& chunk) const;
  void pair_with_bodies(std::uint32_t begin, std::uint32_t end, const WorldState& state, const BroadPhase& broad_phase,
                        Chunk& chunk) const;

  GrainKernels kernels_ = choose_grain_kernels(allowed_simd_targets());
  dvec3 origin_{0};
  std::vector<Grain> unsorted_;  ///< in the order of the state's list of particles
  std::vector<GridBall> balls_;
  CellGrid grid_;
  std::vector<Grain> grains_;         ///< in the grid's order
  std::vector<std::uint32_t> loose_;  ///< in the same order: the slot if it is awake and has no link, or none
  std::vector<Chunk> chunks_;
  GrainContacts earlier_;  ///< of the last step, while this step's are written
  std::vector<GrainContact> sleeping_grains_;
  std::vector<Contact> sleeping_contacts_;
  std::uint32_t chunk_count_ = 0;
  std::vector<Edge> edges_;
};

}  // namespace mulli
