#pragma once

#include "soft/cloth/cloth_folds.hpp"
#include "solver/soft/cloth_contacts.hpp"

namespace mulli {

/// Takes the cloths of a batch through its sub-steps.
class ClothSolver {
 public:
  void prepare(WorldState& state, const Batch& batch, const ClothNeighbours& neighbours, const ClothKernels& kernels,
               BatchBodies& bodies, ThreadPool& pool);
  /// One sub-step, from `time`. The bodies have their velocities for it, and have not moved yet.
  void advance(BatchBodies& bodies, float time, ThreadPool& pool);
  void store(const WorldState& state);

 private:
  struct Clip {
    std::uint32_t place = 0;
    std::uint32_t body = 0;  ///< in the batch
    vec3 body_start{0};      ///< in the cloth's frame, m
    vec3 arm{0};             ///< in the principal axes, or for a fixed body as it stands, m
    float give = 1;          ///< the share of a tether's pull that the body is heavy enough to bear
    vec3 pulled{0};          ///< by tethers, kg·m
  };

  /// What a sheet needs beside its arrays.
  struct Rig {
    ClothContacts contacts;
    VectorArray start;  ///< the positions as the step starts, m
    std::vector<Clip> clips;
    bool clips_yield = false;
    std::uint32_t held = kNone;  ///< the place of the grabbed point
    vec3 goal{0};
    Tethers to_hand;
  };

  static void prepare_clips(const WorldState& state, const Cloth& cloth, BatchBodies& bodies, Rig& rig);
  static void prepare_hand(const WorldState& state, std::uint32_t slot, Rig& rig);
  static void hold(Sheet& sheet, const Rig& rig, BatchBodies& bodies);
  static void pull_on_clips(Sheet& sheet, const Tethers& tethers, Rig& rig, BatchBodies& bodies);
  static void tear(Cloth& cloth);
  void start(Sheet& sheet, Rig& rig, ThreadPool& pool) const;
  void solve_fabric(Sheet& sheet, ThreadPool& pool) const;
  void solve_tethers(Sheet& sheet, Rig& rig, BatchBodies& bodies, ThreadPool& pool) const;

  const ClothKernels* kernels_ = nullptr;
  std::uint32_t sub_steps_ = 0;
  std::uint32_t done_ = 0;
  std::span<Sheet> sheets_;
  std::vector<Sheet> storage_;
  std::vector<Rig> rigs_;
  ClothFolds folds_;
};

}  // namespace mulli
