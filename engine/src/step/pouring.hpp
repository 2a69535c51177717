#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "state/state.hpp"

#include <functional>
#include <span>

namespace mulli {

struct NewGrain {
  dvec3 position{0};  ///< m
  vec3 velocity{0};   ///< m/s
};

/// Adds a grain or drop to the matter in a slot, without testing for overlap.
void add_grain(WorldState& state, std::uint32_t matter, const NewGrain& grain);

/// Adds the grains that overlap no body, particle or earlier grain, up to the matter's cap.
void pour(WorldState& state, BroadPhase& broad_phase, std::uint32_t matter, std::span<const NewGrain> grains);

/// Fills the matter's block with grains or drops, wherever there is room.
void fill_block(WorldState& state, BroadPhase& broad_phase, std::uint32_t matter);

/// Removes the grains or drops for which `should_remove` is true.
void drain(WorldState& state, std::uint32_t matter, const std::function<bool(const Body&)>& should_remove);

/// Removes what has fallen off the world, which would otherwise keep its matter awake for ever.
void drain_spills(WorldState& state);

/// How many grains or drops a block has along each axis.
glm::dvec3 block_counts(const MatterDef& def, bool planar);

}  // namespace mulli
