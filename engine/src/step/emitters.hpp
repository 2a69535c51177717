#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/state.hpp"

namespace mulli {

struct PouredGrain;

/// Adds the grains that emitters poured to their matter, and removes those that have entered the emitters' kill zones.
void pour_and_drain(WorldState& state, BroadPhase& broad_phase, std::span<const PouredGrain> poured);

/// Removes an emitter. Its sub-emitters are left without a parent.
void remove_emitter(WorldState& state, std::uint32_t slot);

/// Removes the emitters, fields and stains on a body that is about to be removed.
void remove_attached_effects(WorldState& state, std::uint32_t body);

/// Disables the emitters that pour into matter that is about to be removed.
void stop_pouring(WorldState& state, MatterId matter);

}  // namespace mulli
