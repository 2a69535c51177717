#pragma once

#include "core/simd.hpp"
#include "particles/effects_obstacles.hpp"
#include "particles/effects_store.hpp"

namespace mulli {

/// The most particles that one call of the kernel takes: few enough to stay in cache while the dead are cleared.
inline constexpr std::uint32_t kEffectChunk = 2048;

/// Where some particles are, and how far they can get.
struct EffectExtent {
  Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};  ///< of their centres, m
  float speed = 0;                                ///< none is faster, m/s
  float size = 0;                                 ///< none is larger, m
};

struct EffectFlight {
  EffectStore& store;
  const Obstacles& obstacles;
  vec3 gravity;  ///< m/s²
  float drag;    ///< 1/s
  float restitution;
  float dt;      ///< s
  bool newborn;  ///< each flies for its age instead, which stays as it is
};

struct EffectSurvivors {
  std::uint32_t count = 0;
  EffectExtent extent;
};

/// Moves the particles from `begin` to `end`, and packs those that still live at the front of that run. It works on
/// whole sets of lanes, so the run is a whole chunk or is followed by padding.
using EffectKernel = EffectSurvivors (*)(const EffectFlight& flight, std::uint32_t begin, std::uint32_t end,
                                         Obstacles::Scratch& scratch);

EffectKernel choose_effect_kernel(SimdTargets targets);

}  // namespace mulli
