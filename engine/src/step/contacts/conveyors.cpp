#include "step/contacts/conveyors.hpp"

#include "dynamics/contacts/surface_velocity.hpp"

namespace mulli {
namespace {

// The first side of a contact on a link is that link, which has no surface velocity.
void mark_conveyor(const WorldState& state, Edge& edge) {
  Contact& contact = edge.contact();
  const auto velocity_of = [&](std::uint32_t slot) {
    return surface_velocity_of(state.bodies[slot], state.details[slot], contact.normal);
  };
  if (edge.kind == RowKind::LinkContact) {
    const bool on_solid = static_cast<const LinkContact*>(edge.record)->other_link == kNone;
    contact.surface_velocity = on_solid ? velocity_of(contact.body_b) : vec3(0);
  } else {
    contact.surface_velocity = velocity_of(contact.body_b) - velocity_of(contact.body_a);
    if (contact.surface_velocity != vec3(0)) edge.kind = RowKind::Conveyor;
  }
}

}  // namespace

void mark_conveyors(const WorldState& state, const EdgeRuns& edges, ThreadPool& pool) {
  if (!state.any_conveyor) return;
  pool.run(count_of(edges), [&](std::uint32_t run, int) {
    for (Edge& edge : edges[run]) {
      if (edge.has_manifold()) mark_conveyor(state, edge);
    }
  });
}

}  // namespace mulli
