#pragma once

#include "solver/direct/mechanism_contacts.hpp"

namespace mulli {

/// Measures a point of a contact on a link again where its bodies are now, and sets its `curving` for a drift of `h` s.
void track_link_contact(const WorldState& state, const MechanismBodies& bodies, float h, DirectContact& direct);

/// Sets the `curving` of a particle's contact with a body, which has just been measured.
void track_particle_contact(const WorldState& state, const MechanismBodies& bodies, float h, DirectContact& direct);

}  // namespace mulli
