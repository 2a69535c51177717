#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/state.hpp"

#include <vector>

namespace mulli {

/// Contacts are made for where velocities point at the start of a step. A body that is struck or turned aside during
/// the step can cross something that it has no contact with. This takes it back along its path to just before that
/// thing, with its velocity kept, so that the next step finds the impact.
class TunnelGuard {
 public:
  void check(WorldState& state, const BroadPhase& broad_phase, const std::vector<std::uint32_t>& deflected);

 private:
  void check_part(WorldState& state, const BroadPhase& broad_phase, std::uint32_t body, const Part& part);

  std::vector<std::uint32_t> found_;
};

}  // namespace mulli
