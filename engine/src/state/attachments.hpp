#pragma once

#include "state/state.hpp"

#include <utility>

namespace mulli {

/// A joint's two frames, in the solver's order: on `def.b`, then on `def.a`.
std::pair<BodyFrame, BodyFrame> frames_of(const WorldState& state, const Joint& joint);
std::pair<BodyFrame, BodyFrame> frames_of(const WorldState& state, const Link& link);

/// What a joint exerted on its body `def.a` in the last sub-step.
JointReaction reaction_of(const WorldState& state, const Joint& joint, JointLoads loads);

/// Whether the groups of two bodies or particles, and the joints and links between them, let them collide.
bool may_collide(const WorldState& state, std::uint32_t a, std::uint32_t b);

/// Of a body and everything dynamic that is tied to it, kg.
float connected_mass(const WorldState& state, std::uint32_t body);

std::uint32_t attach(WorldState& state, const Joint& joint);
std::uint32_t attach(WorldState& state, const Link& link);
/// Puts a changed joint or link in the place of another.
void reattach(WorldState& state, std::uint32_t slot, const Joint& joint);
void reattach(WorldState& state, std::uint32_t slot, const Link& link);
void remove_joint(WorldState& state, std::uint32_t slot);
void remove_link(WorldState& state, std::uint32_t slot);

/// Wakes a body and all that is tied to it, even if it is fixed and so belongs to no island.
void wake_attached(WorldState& state, std::uint32_t body);

/// Removes the joints, links and cloth clips of a body.
void remove_attached(WorldState& state, std::uint32_t body);

}  // namespace mulli
