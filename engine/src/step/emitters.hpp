#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/state.hpp"

namespace mulli {

struct PouredGrain;

/// Hands the births of emitters that pour to their matter, and drains what has entered their kill zones.
void pour_and_drain(WorldState& state, BroadPhase& broad_phase, std::span<const PouredGrain> poured);

/// Its offspring are left without a parent.
void remove_emitter(WorldState& state, std::uint32_t slot);

/// Takes away the emitters, fields and stains on a body that is about to go.
void remove_attached_effects(WorldState& state, std::uint32_t body);

/// The emitters that poured into matter that is about to go are switched off.
void stop_pouring(WorldState& state, MatterId matter);

}  // namespace mulli
