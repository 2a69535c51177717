#pragma once

#include "rigid/body.hpp"

namespace mulli {

class Simulation;

/// Makes a body static, or pins a particle.
void freeze_body(Simulation& simulation, std::uint32_t slot);

/// Takes away the motion that a planar world forbids.
inline void keep_in_plane(Body& body) { body.velocity.z = body.angular_velocity.x = body.angular_velocity.y = 0; }

/// Where the origin of a body's shape is.
inline dvec3 origin_of(const Body& body, const BodyDetails& details) {
  return body.moved ? body.position - rotate(body.rotation, details.geometry->centre) : details.origin;
}

}  // namespace mulli
