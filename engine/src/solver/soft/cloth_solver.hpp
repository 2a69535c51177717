#pragma once

#include "soft/cloth/cloth_self_collision.hpp"
#include "solver/soft/cloth_contacts.hpp"
#include "solver/soft/soft_neighbours.hpp"

namespace mulli {

/// Advances the cloths of a batch through its sub-steps.
class ClothSolver {
 public:
  void prepare(WorldState& state, const Batch& batch, const SoftNeighbours& neighbours, const ClothKernels& kernels,
               BatchBodies& bodies, ThreadPool& pool);
  /// Runs the sub-step that starts at `time` (s). The bodies have their new velocities, and have not moved yet.
  void advance(BatchBodies& bodies, float time, ThreadPool& pool);
  void store(const WorldState& state);

 private:
  struct Clip {
    std::uint32_t vertex = 0;
    std::uint32_t body = 0;  ///< its index in the batch
    vec3 body_start{0};      ///< in the cloth's frame, m
    vec3 arm{0};             ///< in the principal axes, or in world axes for a fixed body, m
    float mass_scale = 1;    ///< scales the tethers' corrections down for a light body
    vec3 reaction{0};        ///< the sum of its tethers' corrections, negated, m
    vec3 impulse{0};         ///< on its body in the step so far, N·s
  };

  /// A cloth's contacts, clips and grab during a step.
  struct Constraints {
    ClothContacts contacts;
    std::vector<Clip> clips;
    bool pinned = false;
    std::uint32_t grabbed = kNone;  ///< the vertex of the grabbed point
    vec3 goal{0};
    Tethers grab_tethers;
  };

  static void prepare_clips(const WorldState& state, const Cloth& cloth, BatchBodies& bodies, Constraints& constraints);
  static void prepare_grab(const WorldState& state, std::uint32_t slot, Constraints& constraints);
  static void solve_clips(SolverCloth& sheet, Constraints& constraints, BatchBodies& bodies);
  static void apply_tether_reactions(SolverCloth& sheet, const Tethers& tethers, Constraints& constraints,
                                     BatchBodies& bodies);
  static void tear(Cloth& cloth);
  static float tautness_after(const ContactWork& work, const SolverCloth& sheet, const Constraints& constraints,
                              const BatchBodies& bodies);
  template <class Task>
  void each_band_of_all(ThreadPool& pool, const Task& task, std::uint32_t shift = 0) const;
  void start(SolverCloth& sheet, ThreadPool& pool) const;
  void solve_fabric(ThreadPool& pool) const;
  void solve_tethers(SolverCloth& sheet, Constraints& constraints, BatchBodies& bodies, ThreadPool& pool) const;

  const ClothKernels* kernels_ = nullptr;
  std::uint32_t sub_steps_ = 0;
  std::uint32_t sub_steps_done_ = 0;
  std::span<SolverCloth> sheets_;
  std::vector<SolverCloth> storage_;
  std::vector<Constraints> constraints_;
  std::vector<glm::uvec2> bands_;  ///< of all the sheets: the index of each one's sheet, and its first row
  ClothSelfCollision self_collision_;
};

}  // namespace mulli
