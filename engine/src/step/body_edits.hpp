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

/// Puts the origin of a body's shape, or a particle, at a new pose. Its colliders and pairs are kept.
void move_body(Simulation& simulation, std::uint32_t slot, const dvec3& origin, const quat& rotation);

/// Sets a body's velocities, less what its type and its locks forbid, and wakes what depends on them.
void set_body_velocity(WorldState& state, std::uint32_t slot, const vec3& velocity, const vec3& angular_velocity);

/// Removes a body, with everything that is attached to it.
void erase_body(Simulation& simulation, std::uint32_t slot);

/// Makes a body static, or pins a particle.
void freeze_body(Simulation& simulation, std::uint32_t slot);

}  // namespace mulli
