#pragma once

#include <mulli/emitter.hpp>

#include "core/hasher.hpp"
#include "core/thread_pool.hpp"
#include "particles/effects_kernel.hpp"

namespace mulli {

/// An emitter and its live particles, whose positions are kept from the emitter's.
struct Emitter {
  EmitterDef def;
  EffectStore particles;
  EffectExtent extent;

  /// Particles in flight stay where they are in the world. Those over a lower cap go.
  void redefine(const EmitterDef& next);
  [[nodiscard]] EffectView view() const;
  void add_to(Hasher& hasher) const;
};

struct EffectSettings {
  double dt = 0;    ///< s
  vec3 gravity{0};  ///< m/s²
  bool planar = false;
};

/// Steps emitters, after the bodies have moved. It keeps only scratch space.
class Effects {
 public:
  explicit Effects(SimdTargets targets) : kernel_(choose_effect_kernel(targets)) {}

  void step(Emitter& emitter, const EffectSettings& settings, const Scenery& scenery, ThreadPool& pool);

 private:
  void fly(const EffectFlight& flight, std::uint32_t first, EffectExtent& extent, ThreadPool& pool);
  void close_gaps(EffectStore& store, std::uint32_t first);

  EffectKernel kernel_;
  std::vector<EffectSurvivors> chunks_;
  std::vector<Obstacles::Scratch> scratch_;  ///< by worker
};

}  // namespace mulli
