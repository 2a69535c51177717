#pragma once

#include "step/simulation.hpp"

namespace mulli {

/// A body or particle that has been built from its definition, and is not yet in a world.
struct NewBody {
  Body body;
  BodyDetails details;
};

/// Adds a body with its colliders, and returns its slot.
std::uint32_t insert_body(Simulation& simulation, NewBody built);

/// Redefines the body in a slot. Its joints and links stay attached.
void replace_body(Simulation& simulation, std::uint32_t slot, NewBody built);

/// Removes a body, with everything that is attached to it.
void erase_body(Simulation& simulation, std::uint32_t slot);

/// Makes a body static, or pins a particle.
void freeze_body(Simulation& simulation, std::uint32_t slot);

}  // namespace mulli
