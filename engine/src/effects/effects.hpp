#pragma once

#include "core/thread_pool.hpp"
#include "effects/integration_kernel.hpp"
#include "effects/spawner.hpp"
#include "effects/swarm.hpp"

namespace mulli {

/// The world as effects find it, after the bodies have moved.
struct EffectSettings {
  double dt = 0;    ///< s
  vec3 gravity{0};  ///< m/s²
  bool planar = false;
  Scenery scenery;
  const std::vector<BodyDetails>& details;
  std::span<const HitEvent> hits;
  const ForceFields& fields;
  ThreadPool& pool;
};

/// A birth of an emitter that pours, as it is at the end of the step.
struct PouredGrain {
  std::uint32_t emitter = 0;  ///< slot
  dvec3 position{0};          ///< m
  vec3 velocity{0};           ///< m/s
};

/// Steps emitters. It keeps only scratch space.
class Effects {
 public:
  explicit Effects(SimdTargets targets) : kernel_(choose_effect_kernel(targets)), swarm_(targets) {}

  void step(Pool<Emitter>& emitters, const EffectSettings& settings);
  [[nodiscard]] std::span<const PouredGrain> poured() const { return poured_; }

 private:
  struct Worker {
    Obstacles::Scratch scratch;
    Pull pull;
  };

  /// Which of an emitter's events another waits for.
  struct Watched {
    bool deaths = false;
    bool hits = false;
  };

  void give_birth(Pool<Emitter>& emitters, std::uint32_t slot, const EffectSettings& settings);
  void pour(const Emitter& emitter, std::uint32_t slot, const vec3& gravity);
  void fly(Emitter& emitter, std::uint32_t slot, std::uint32_t first, const EffectExtent* births,
           const EffectSettings& settings);
  void close_gaps(EffectStore& store, std::uint32_t chunks);

  EffectKernel kernel_;
  Swarm swarm_;
  Births births_;
  std::vector<Watched> watched_;  ///< by slot
  std::vector<PouredGrain> poured_;
  std::vector<Region> kill_zones_;
  std::vector<EffectExtent> birth_extents_;
  std::vector<EffectChunk> chunks_;
  std::vector<Worker> workers_;
};

}  // namespace mulli
