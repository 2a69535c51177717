#pragma once

#include "collision/broad_phase.hpp"
#include "core/thread_pool.hpp"
#include "particles/grid.hpp"
#include "particles/wetting.hpp"
#include "solver/edge.hpp"
#include "state/state.hpp"

namespace mulli {

/// Finds what each particle may hit in a step: other particles through the cell-sorted grid, bodies through the
/// broad phase.
class ParticlePairs {
 public:
  /// Also wakes the islands that are touched, after which it has to run again.
  void find(WorldState& state, const BroadPhase& broad_phase, ThreadPool& pool);

  /// Makes the contacts that were found the state's own, and lists them for the solver.
  void commit(WorldState& state, ThreadPool& pool);

  void list_edges(EdgeRuns& runs) const;
  [[nodiscard]] std::uint32_t count() const { return count_of(edges_); }

 private:
  /// What the search needs of a particle, in the grid's order.
  struct Grain {
    vec3 start{0};  ///< from the origin, m
    float radius = 0;
    vec3 travel{0};
    float friction = 0;
    std::uint32_t slot = 0;
    std::uint32_t liquid = kNone;  ///< that it is a drop of
    bool awake = false;

    bool plain = false;  ///< awake, with no bounce, filter or link
  };

  struct alignas(64) Chunk {
    std::vector<GrainContact> grains;
    std::vector<Contact> contacts;
    std::vector<Wetting> wettings;
    std::vector<std::uint32_t> colliders;
    std::vector<std::uint32_t> sleepers;
    glm::uvec3 place{0};  ///< of its grains, contacts and wettings among all
  };

  /// `nearest` is the share of the step after which the two are nearest. It writes in place, since copying a record
  /// that was just built stalls the processor.
  static void meet(const Grain& a, const Grain& b, float nearest, bool planar, GrainContact& contact);
  void sort(const WorldState& state, ThreadPool& pool);
  void order_awake(WorldState& state) const;
  void meet_particles(std::uint32_t index, const WorldState& state, const ContactSettings& settings,
                      Chunk& chunk) const;
  void meet_bodies(std::uint32_t begin, std::uint32_t end, const WorldState& state, const BroadPhase& broad_phase,
                   Chunk& chunk) const;

  dvec3 origin_{0};
  std::vector<GridBall> balls_;
  CellGrid grid_;
  std::vector<Grain> grains_;
  std::vector<std::uint32_t> loose_;  ///< in the same order: the slot if it is awake and has no link, or none
  std::vector<Chunk> chunks_;
  Chunk sleeping_;
  std::uint32_t chunk_count_ = 0;
  std::vector<Edge> edges_;
};

}  // namespace mulli
