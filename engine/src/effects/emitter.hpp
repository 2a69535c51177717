#pragma once

#include "core/hasher.hpp"
#include "effects/particle_store.hpp"
#include "geometry/aabb.hpp"

#include <memory>
#include <optional>

namespace mulli {

class SurfaceSampler;

/// Bounds on the position, speed and size of a set of particles.
struct EffectExtent {
  Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};  ///< around their centres, m
  float speed = 0;                                ///< an upper bound, m/s
  float size = 0;                                 ///< the largest radius, m
};

inline EffectExtent joined(const EffectExtent& a, const EffectExtent& b) {
  return {merged(a.box, b.box), std::max(a.speed, b.speed), std::max(a.size, b.size)};
}

/// A particle's death, or its hit on a body.
struct EffectEvent {
  EmitterTrigger kind = EmitterTrigger::Death;
  dvec3 position{0};  ///< m
  vec3 velocity{0};   ///< m/s
  vec3 normal{0};     ///< the normal of the surface that was hit
  float age = 0;      ///< the time from the event to the end of the step, s
};

/// An emitter and its live particles.
struct Emitter {
  EmitterDef def;
  /// The origin of the particles' positions, m. It stays near where they spawn, for precision.
  dvec3 origin{0};
  EffectStore particles;
  EffectExtent extent;
  std::vector<Stain> stains;
  /// The events that trigger sub-emitters. Those of particles spawned in this step are known only after the
  /// sub-emitters have run, so they wait in `late_events` for the next step.
  std::vector<EffectEvent> events, late_events;
  std::optional<dvec3> last_position;             ///< the emitter's, at the end of the last step, m
  std::shared_ptr<const SurfaceSampler> surface;  ///< for its body's surface, built on first use
  int trail_head = 0;                             ///< the index of the newest trail point
  float trail_phase = 0;  ///< the time since the newest trail point, as a fraction of their interval
  float full_timer = 0;   ///< how much longer EffectView::full stays set, s

  /// Changes the definition. Live particles keep their world positions; those over a lowered cap are removed.
  void redefine(const EmitterDef& next);
  void move_origin(const dvec3& to);
  /// Records the particles' positions as a new trail point, if one is due. Call it before a step of `dt` s.
  void update_trails(float dt);
  /// Ages the stains by `dt` s, and removes the expired ones and those over the cap. Call it after a step.
  void age_stains(float dt);

  [[nodiscard]] EffectView view() const;
  void add_to(Hasher& hasher) const;
};

}  // namespace mulli
