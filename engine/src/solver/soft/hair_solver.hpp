#pragma once

#include "soft/hair/hair_kernels.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// Takes the hair of a batch through its sub-steps. Whatever momentum the strands gain, beyond that from gravity and
/// the air, is taken from their body and from what they touch.
class HairSolver {
 public:
  void prepare(WorldState& state, const Batch& batch, const HairKernels& kernels, BatchBodies& bodies);
  /// One sub-step. The bodies have their velocities for it, and have not moved yet.
  void advance(BatchBodies& bodies, ThreadPool& pool);
  void store(const WorldState& state, const BatchBodies& bodies);

 private:
  /// A body as the batch has it.
  struct Carrier {
    std::uint32_t index = 0;  ///< in the batch
    vec3 start{0};            ///< from the hair's body, m
    quat frame;               ///< from its own axes to those that the batch turns

    [[nodiscard]] quat rotation(const BatchBodies& bodies) const { return bodies.rotations[index].rotation * frame; }
  };

  struct Obstacle {
    Carrier carrier;
    Pose pose;         ///< on its body
    vec3 centre{0};    ///< of its body, from the hair's, as the sub-step starts, m
    float load = 0;    ///< a point's mass times its own response to an impulse
    float points = 0;  ///< how many it pushed in the last sub-step
  };

  /// What a hair needs beside its arrays.
  struct Rig {
    HairSubStep step;
    Carrier body;
    std::vector<HairSolid> solids;
    std::vector<Obstacle> obstacles;  ///< one for each solid
    std::vector<TuftReport> tufts;
  };

  static void add_solid(const WorldState& state, const HairNeighbour& neighbour, BatchBodies& bodies, Rig& rig);
  static vec3 foretell(const Rig& rig, BatchBodies& bodies);
  static void place(Rig& rig, const BatchBodies& bodies);
  static void push_obstacles(Rig& rig, BatchBodies& bodies);
  void pull_on_body(const Rig& rig, const vec3& foretold, BatchBodies& bodies, ThreadPool& pool) const;

  const HairKernels* kernels_ = nullptr;
  bool planar_ = false;
  std::span<Rig> rigs_;
  std::vector<Rig> storage_;
};

}  // namespace mulli
