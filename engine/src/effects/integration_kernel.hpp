#pragma once

#include "effects/emitter.hpp"
#include "effects/fields/force_fields.hpp"
#include "effects/obstacles.hpp"

namespace mulli {

/// The most particles that one call of the kernel takes: few enough to stay in cache while the dead are cleared.
inline constexpr std::uint32_t kEffectChunk = Pull::kMost;

struct EffectFlight {
  const EmitterDef& def;
  EffectStore& store;
  const Obstacles& obstacles;
  std::span<const Region> kill_zones;
  vec3 gravity;  ///< m/s²
  float dt;      ///< s
  float margin;  ///< the obstacles hold all that a particle can meet on a way this long, m
  bool newborn;  ///< each flies for its age instead, which stays as it is
  bool report_deaths;
  bool report_hits;
};

/// A run of particles, and what became of it.
struct EffectChunk {
  std::uint32_t begin = 0;
  std::uint32_t count = 0;  ///< before the flight, and then of the survivors
  EffectExtent extent;
  std::vector<EffectEvent> events;
  std::vector<Stain> stains;
};

/// Moves a chunk, and packs those that still live at its front. It works on whole sets of lanes, so the chunk is full
/// or is followed by padding. `pull` is null when only gravity and the emitter's drag act.
using EffectKernel = void (*)(const EffectFlight& flight, const Pull* pull, EffectChunk& chunk,
                              Obstacles::Scratch& scratch);

EffectKernel choose_effect_kernel(SimdTargets targets);

/// For the kernel: particle i, already stored, was turned aside on the straight way between two points.
void note_hit(const EffectFlight& flight, std::uint32_t i, const vec3& start, const vec3& free_end, EffectChunk& chunk,
              Obstacles::Scratch& scratch);
/// For the kernel: particle i is about to be removed.
void note_death(const EffectFlight& flight, std::uint32_t i, EffectChunk& chunk);

}  // namespace mulli
