#pragma once

// A contact's demand is the number of sub-steps that the iterative solver would need to keep its overlap small.

#include "solver/edge.hpp"

namespace mulli {

/// Two masses are uneven when one is more than this many times the other. A sweep passes only the lighter one's share
/// of an impulse on, so below this ratio it converges within a step.
inline constexpr float kUnevenMasses = 3;

/// Sets the flags of a contact that has just been measured, and updates the contact's demand from its load.
void classify_edge(Edge& edge, Contact& contact, const Body& a, const Body& b, float dt);

/// Fills in a new edge. It is written in place, because copying one that was just built field by field stalls the
/// processor.
inline void set_plain_edge(Edge& edge, Contact& contact) {
  edge.record = static_cast<ContactConstraint*>(&contact);
  edge.a = contact.body_a;
  edge.b = contact.body_b;
  edge.kind = contact.count > 1 ? RowKind::Manifold : RowKind::Point;
  edge.loaded = contact.load() > 0;
}

/// Returns the demand of a contact's last load. `inverse_mass` is the sum of its bodies', 1/kg, and `attached` is
/// whether either has a joint or link.
float demand_of_load(const Contact& contact, float inverse_mass, bool attached, float dt);

/// Returns the demand of a contact whose lighter body has to stop `mass_ratio` times its own mass.
float demand_of_hit(const Contact& contact, float mass_ratio, float dt);

}  // namespace mulli
