#pragma once

#include "effects/effects.hpp"
#include "geometry/geometry_cache.hpp"
#include "solver/solver.hpp"
#include "step/constraints.hpp"
#include "step/contacts/link_pairs.hpp"
#include "step/contacts/narrow_phase.hpp"
#include "step/contacts/pair_search.hpp"
#include "step/contacts/particle_pairs.hpp"
#include "step/islands/islands.hpp"
#include "step/query_index.hpp"
#include "step/transmissions.hpp"
#include "step/tunnelling.hpp"

namespace mulli {

/// A world's state, and the caches and scratch memory that step it. Results depend on the state alone.
class Simulation {
 public:
  void step();

  /// Has to be called after the state has been replaced, or another kind of broad phase has been chosen.
  void rebuild_broad_phase();
  void set_threads(int count);
  [[nodiscard]] ThreadPool& pool() const;
  /// Returns the islands of the last step.
  [[nodiscard]] const Islands& islands() const { return islands_; }

  WorldState state;
  std::unique_ptr<BroadPhase> broad_phase;
  QueryIndex query_index;
  GeometryCache geometry_cache;
  StepStats stats;

 private:
  void apply_edits();
  void drive_figures();
  void collide();
  void solve();
  void move_kinematic_bodies();
  void step_effects();

  SimdTargets simd_ = allowed_simd_targets();
  int threads_ = 0;
  mutable std::unique_ptr<ThreadPool> pool_;  ///< started at its first use
  PairSearch pair_search_;
  NarrowPhase narrow_phase_;
  ParticlePairs particle_pairs_;
  LinkPairs link_pairs_;
  SoftNeighbours soft_neighbours_;
  std::vector<std::uint32_t> near_hair_;
  Constraints constraints_;
  Transmissions transmissions_;
  EdgeRuns edges_;
  Islands islands_;
  Solver solver_{simd_};
  TunnelGuard tunnel_guard_;
  std::vector<std::uint32_t> runaways_;
  ForceFields fields_{simd_};
  Effects effects_{simd_};
};

struct World::Impl : Simulation {};

}  // namespace mulli
