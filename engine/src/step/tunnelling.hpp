#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "step/rod_projection.hpp"

#include <vector>

namespace mulli {

/// Speculative contacts are made for the velocities at the start of a step. A body that is struck or deflected during
/// the step can pass through a shape that it has no contact with. This class moves it back along its path to just
/// before that shape, and keeps its velocity, so that the next step finds the impact.
class TunnelGuard {
 public:
  void check(WorldState& state, const BroadPhase& broad_phase, const std::vector<std::uint32_t>& deflected);

 private:
  /// These check against the dynamic bodies, or else against the others.
  void check_part(WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot, const Part& part, bool dynamic);
  void check_body(WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot, bool dynamic);

  RodProjection rods_;
  std::vector<std::uint32_t> found_;
  std::vector<std::uint32_t> moved_;  ///< the slots of the bodies that may have left their predicted paths
};

}  // namespace mulli
