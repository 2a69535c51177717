#pragma once

#include "soft/hair/hair_kernels.hpp"
#include "solver/soft/moving_solid.hpp"

namespace mulli {

/// Advances the hair of a batch through its sub-steps. Any momentum that the strands gain, other than from gravity and
/// the air, is taken from their body and from what they touch.
class HairSolver {
 public:
  void prepare(WorldState& state, const Batch& batch, const HairKernels& kernels, BatchBodies& bodies);
  /// Runs one sub-step. The bodies have their new velocities, and have not moved yet.
  void advance(BatchBodies& bodies, ThreadPool& pool);
  void store(const WorldState& state, const BatchBodies& bodies);

 private:
  /// A body of the batch.
  struct BodyRef {
    std::uint32_t index = 0;  ///< in the batch
    quat frame;               ///< from its own axes to those that the batch integrates

    [[nodiscard]] quat rotation(const BatchBodies& bodies) const { return bodies.rotations[index].rotation * frame; }
  };

  struct Neighbour {
    MovingSolid solid;     ///< in the frame of the hair's body at the start of the step
    float mass_ratio = 0;  ///< a hair point's mass over the body's effective mass
    float points = 0;      ///< the number of points that it pushed in the last sub-step
  };

  /// A hair's working data during a step.
  struct HairContext {
    HairSubStep step;
    BodyRef body;
    std::vector<HairSolid> solids;
    std::vector<Neighbour> neighbours;  ///< one for each solid
    std::vector<StrandBlockResult> blocks;
    const HairGrab* grab = nullptr;
    vec3 goal{0};  ///< of the grab, from the hair's body at the start of the step, m
  };

  static void add_solid(const WorldState& state, const Obstacle& obstacle, BatchBodies& bodies, HairContext& context);
  static vec3 apply_predicted_load(const HairContext& context, BatchBodies& bodies);
  static void pull_grabbed(const HairContext& context, const BatchBodies& bodies);
  static void update_poses(HairContext& context, const BatchBodies& bodies);
  static void apply_contact_reactions(HairContext& context, BatchBodies& bodies);
  void apply_root_reaction(const HairContext& context, const vec3& predicted, BatchBodies& bodies,
                           ThreadPool& pool) const;

  const HairKernels* kernels_ = nullptr;
  bool planar_ = false;
  std::span<HairContext> contexts_;
  std::vector<HairContext> storage_;
};

}  // namespace mulli
