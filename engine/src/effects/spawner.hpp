#pragma once

#include <mulli/events.hpp>

#include "effects/emitter.hpp"
#include "effects/fields/zones.hpp"

namespace mulli {

/// A particle's initial state.
struct SpawnedParticle {
  vec3 position{0};  ///< from the emitter's origin, m
  vec3 velocity{0};  ///< m/s
  float age = 0;     ///< its age at the end of the step, s
  float life = 0;    ///< s
  float size = 0;    ///< m
  float mass = 0;    ///< kg
  float spin = 0;    ///< rad/s
  float shade = 0;
};

/// The inputs that can trigger an emitter in a step.
struct SpawnContext {
  double dt = 0;  ///< s
  bool planar = false;
  EffectFrame frame;  ///< the emitter's, at the end of the step
  const Pool<Body>& bodies;
  std::span<const HitEvent> hits;
  std::span<const EffectEvent> parent_events;
};

/// Plans and creates the particles that an emitter spawns in one step.
///
/// Particles are numbered, and number i spawns when the accumulated emission reaches i + ½. Its values are a hash of i
/// and the seed, so they do not depend on the step rate, the threads or the other particles.
class Spawner {
 public:
  /// Advances the emitter's clock and tally, and moves its origin if needed. If more particles are due than there is
  /// `room` for, an evenly spaced subset of them spawns.
  void plan(Emitter& emitter, const SpawnContext& context, std::uint32_t room);

  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] bool hit_cap() const { return count_ < due_; }
  [[nodiscard]] SpawnedParticle particle_at(std::uint32_t n) const;

 private:
  /// The particles that one pulse, impact, event or interval spawns.
  struct SpawnBatch {
    std::uint64_t due_before = 0;  ///< the particles due in this step's earlier batches
    std::uint64_t first = 0;       ///< the number of its first particle
    double oldest = 0;             ///< that particle's age, s
    double spacing = 0;            ///< the time between particles, s
    EffectFrame frame;
    vec3 inherited{0};  ///< a velocity to inherit besides the frame's, m/s
    vec3 normal{0};     ///< the normal of the surface that was hit, if any
  };

  void add(SpawnBatch batch, std::uint64_t due);
  /// Adds the particles due as the accumulated emission goes `from` one value `to` another, between two ages (s).
  void add_evenly(SpawnBatch batch, double from, double to, double oldest, double youngest);
  /// Calls add_evenly for a rise of EmitterDef::tally, and updates the tally.
  void add_tallied(const SpawnBatch& batch, double rise, double oldest, double youngest);
  void plan_by_clock(const SpawnContext& context);
  void plan_impacts(const SpawnContext& context);
  void plan_sub_emitter(const SpawnContext& context);

  [[nodiscard]] mat3 axes_about(const vec3& axis) const;
  [[nodiscard]] vec3 in_cone(const mat3& axes, float first, float second) const;
  [[nodiscard]] vec3 aim_at(const SurfacePoint& sampled) const;

  EmitterDef* def_ = nullptr;
  const SurfaceSampler* surface_ = nullptr;
  dvec3 origin_{0};
  double dt_ = 0;
  bool planar_ = false;
  std::vector<SpawnBatch> batches_;
  std::uint64_t due_ = 0;
  std::uint32_t count_ = 0;
  Region region_;
  Region velocity_region_;
  mat3 axes_{1};         ///< a basis whose first axis is the emitter's direction
  float cap_depth_ = 0;  ///< 1 − cos(spread)
};

}  // namespace mulli
