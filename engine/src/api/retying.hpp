#pragma once

#include "soft/aggregates/blueprint.hpp"
#include "state/state.hpp"

namespace mulli {

/// Keeps an aggregate tied to other things while it is built again.
class Retying {
 public:
  /// Notes the links and pins that hold the aggregate in a slot. `blueprint` is the new one, in world space. It gets
  /// the pins, and a rope that is held is laid along the old one.
  Retying(const WorldState& state, std::uint32_t slot, const AggregateDef& def, Blueprint& blueprint);

  /// Moves the ends of those links to the particles that have been built from the blueprint.
  void pass_to(World& world, const std::vector<ParticleId>& particles) const;

 private:
  struct Tie {
    LinkId link;
    ParticleId from;
    std::size_t to = 0;  ///< the index of a new particle
  };

  std::vector<Tie> ties_;
};

}  // namespace mulli
