#pragma once

#include "state/state.hpp"

#include <utility>

namespace mulli {

/// Returns a joint's two frames in the solver's order: the one on `def.b`, and then the one on `def.a`.
std::pair<BodyFrame, BodyFrame> frames_of(const WorldState& state, const Joint& joint);
std::pair<BodyFrame, BodyFrame> frames_of(const WorldState& state, const Link& link);

/// Calls `visit(obstacle, box)` for each straight link that collides with things of these groups. The box is around its
/// path through the next step.
template <class Visit>
void each_solid_link(const WorldState& state, std::uint32_t groups, const Visit& visit) {
  if (state.colliding_links == 0) return;
  state.links.each([&](std::uint32_t slot) {
    const Link& link = state.links[slot];
    if (!link.def.collide || link.routed()) return;
    if ((state.bodies[link.a].collides_with & groups) == 0 || (state.bodies[link.b].collides_with & groups) == 0)
      return;
    const auto path_of = [&](const BodyFrame& end) {
      return placed(swept(grown({}, link.def.radius), end.velocity() * state.dt()), end.world_position());
    };
    const auto [first, second] = frames_of(state, link);
    visit(Obstacle{.body = link.a, .link = slot, .other_end = link.b}, merged(path_of(first), path_of(second)));
  });
}

/// Returns the force and torque that a joint exerted on its body `def.a` in the last sub-step.
JointReaction reaction_of(const WorldState& state, const Joint& joint, JointLoads loads);

/// Returns whether the groups of two bodies or particles, and the joints and links between them, let them collide.
bool may_collide(const WorldState& state, std::uint32_t a, std::uint32_t b);

/// Returns the mass of a body plus that of every dynamic body that is connected to it through joints and links, kg.
float connected_mass(const WorldState& state, std::uint32_t body);

std::uint32_t attach(WorldState& state, const Joint& joint);
std::uint32_t attach(WorldState& state, const Link& link);
/// Replaces the joint or link in a slot with a changed one, and wakes its bodies.
void reattach(WorldState& state, std::uint32_t slot, const Joint& joint);
void reattach(WorldState& state, std::uint32_t slot, const Link& link);
void remove_joint(WorldState& state, std::uint32_t slot);
void remove_link(WorldState& state, std::uint32_t slot);

/// Wakes a body and everything that is attached to it, even if the body is not dynamic and so belongs to no island.
void wake_attached(WorldState& state, std::uint32_t body);

/// Removes the joints, gears, links, hair, thrusters and cloth clips of a body, and the cables that it guides.
void remove_attached(WorldState& state, std::uint32_t body);

}  // namespace mulli
