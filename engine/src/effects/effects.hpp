#pragma once

#include "core/thread_pool.hpp"
#include "effects/integration_kernel.hpp"
#include "effects/spawner.hpp"
#include "effects/swarm.hpp"

namespace mulli {

/// The inputs of a step of effects, which runs after the bodies have moved.
struct EffectSettings {
  double dt = 0;    ///< s
  vec3 gravity{0};  ///< m/s²
  bool planar = false;
  CollisionScene scene;
  const std::vector<BodyDetails>& details;
  std::span<const HitEvent> hits;
  const ForceFields& fields;
  ThreadPool& pool;
};

/// A grain or drop spawned by an emitter that pours, at the end of the step.
struct PouredGrain {
  std::uint32_t emitter = 0;  ///< the emitter's slot
  dvec3 position{0};          ///< m
  vec3 velocity{0};           ///< m/s
};

/// Steps the emitters. It keeps no state between steps, only scratch space.
class Effects {
 public:
  explicit Effects(SimdTargets targets) : kernel_(choose_effect_kernel(targets)), swarm_(targets) {}

  void step(Pool<Emitter>& emitters, const EffectSettings& settings);
  [[nodiscard]] std::span<const PouredGrain> poured() const { return poured_; }

 private:
  struct Worker {
    Obstacles::Scratch scratch;
    FieldSums sums;
  };

  /// Which of an emitter's events trigger a sub-emitter.
  struct Subscriptions {
    bool deaths = false;
    bool hits = false;
  };

  void spawn(Pool<Emitter>& emitters, std::uint32_t slot, const EffectSettings& settings);
  void pour(const Emitter& emitter, std::uint32_t slot, const vec3& gravity);
  void integrate(Emitter& emitter, std::uint32_t slot, std::uint32_t first, const EffectExtent* spawned,
                 const EffectSettings& settings);
  void compact(EffectStore& store, std::uint32_t chunks);

  EffectKernel kernel_;
  Swarm swarm_;
  Spawner spawner_;
  std::vector<Subscriptions> subscriptions_;  ///< by emitter slot
  std::vector<PouredGrain> poured_;
  std::vector<Region> kill_zones_;
  SoftObstacles soft_obstacles_;
  std::vector<EffectExtent> spawn_extents_;
  std::vector<EffectChunk> chunks_;
  std::vector<Worker> workers_;
};

}  // namespace mulli
