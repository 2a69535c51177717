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

/// Adds a grain or drop to the matter in a slot, whatever is there.
void add_grain(WorldState& state, std::uint32_t matter, const NewGrain& grain);

/// Adds those that overlap no body, no particle and none before them, up to the matter's cap.
void pour(WorldState& state, BroadPhase& broad_phase, std::uint32_t matter, std::span<const NewGrain> grains);

/// Pours the matter's block.
void fill_block(WorldState& state, BroadPhase& broad_phase, std::uint32_t matter);

/// Removes the grains or drops for which `goes` is true.
void drain(WorldState& state, std::uint32_t matter, const std::function<bool(const Body&)>& goes);

/// Removes what has fallen off the world, which would otherwise keep its matter awake for ever.
void drain_spills(WorldState& state);

/// How many grains or drops a block has along each axis.
glm::dvec3 block_counts(const MatterDef& def, bool planar);

}  // namespace mulli
