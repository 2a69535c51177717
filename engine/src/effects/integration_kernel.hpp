#pragma once

#include "effects/emitter.hpp"
#include "effects/fields/force_fields.hpp"
#include "effects/obstacles.hpp"

namespace mulli {

/// The most particles in one call of the kernel: few enough to stay in cache until the dead are removed.
inline constexpr std::uint32_t kEffectChunk = FieldSums::kCapacity;

/// What the kernel needs to integrate one emitter's particles.
struct EffectContext {
  const EmitterDef& def;
  EffectStore& store;
  const Obstacles& obstacles;
  std::span<const Region> kill_zones;
  vec3 gravity;  ///< m/s²
  float dt;      ///< s
  float margin;  ///< `obstacles` covers every path up to this length, m
  bool newborn;  ///< whether each particle moves for its age instead of `dt`, and does not age
  bool report_deaths;
  bool report_hits;
};

/// A range of particles, and the kernel's results for it.
struct EffectChunk {
  std::uint32_t begin = 0;
  std::uint32_t count = 0;  ///< the kernel reduces it to the number of survivors
  EffectExtent extent;
  std::vector<EffectEvent> events;
  std::vector<Stain> stains;
};

/// Integrates a chunk, and packs the survivors at its front. It works on whole SIMD vectors, so the chunk must be full
/// or followed by padding. `sums` is null when only gravity and the emitter's drag act.
using EffectKernel = void (*)(const EffectContext& context, const FieldSums* sums, EffectChunk& chunk,
                              Obstacles::Scratch& scratch);

EffectKernel choose_effect_kernel(SimdTargets targets);

/// Called by the kernel when particle i, already stored, was deflected on its way from `start` to `free_end`.
void record_hit(const EffectContext& context, std::uint32_t i, const vec3& start, const vec3& free_end,
                EffectChunk& chunk, Obstacles::Scratch& scratch);
/// Called by the kernel just before it removes particle i.
void record_death(const EffectContext& context, std::uint32_t i, EffectChunk& chunk);

}  // namespace mulli
