#pragma once

#include "core/hasher.hpp"
#include "effects/particle_store.hpp"
#include "geometry/aabb.hpp"

#include <memory>
#include <optional>

namespace mulli {

class SurfacePieces;

/// Where some particles are, and how far they can get.
struct EffectExtent {
  Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};  ///< of their centres, m
  float speed = 0;                                ///< none is faster, m/s
  float size = 0;                                 ///< none is larger, m
};

inline EffectExtent joined(const EffectExtent& a, const EffectExtent& b) {
  return {merged(a.box, b.box), std::max(a.speed, b.speed), std::max(a.size, b.size)};
}

/// A particle's death, or its hit on a body.
struct EffectEvent {
  EmitterTrigger kind = EmitterTrigger::Death;
  dvec3 place{0};    ///< m
  vec3 velocity{0};  ///< m/s
  vec3 normal{0};    ///< of the surface that it hit
  float age = 0;     ///< how long before the end of the step, s
};

/// An emitter and its live particles.
struct Emitter {
  EmitterDef def;
  dvec3 origin{0};  ///< of the particles' positions; it stays near where they are born
  EffectStore particles;
  EffectExtent extent;
  std::vector<Stain> stains;
  /// For the emitters whose parent it is. What befalls the newborn is known too late for them, and waits a step.
  std::vector<EffectEvent> events, late_events;
  std::optional<dvec3> last_place;               ///< at the end of the last step
  std::shared_ptr<const SurfacePieces> surface;  ///< of its body, once it has been needed
  int trail_head = 0;                            ///< the latest of the trail's points
  float trail_phase = 0;
  float full_for = 0;  ///< how much longer it shows that the cap was reached, s

  /// Particles in flight stay where they are in the world. Those over a lower cap go.
  void redefine(const EmitterDef& next);
  void move_origin(const dvec3& to);
  /// Before a step of `dt` s: notes where the particles are, when that is due.
  void lengthen_trails(float dt);
  /// After a step: ages the stains, and removes the old ones and those over the cap.
  void age_stains(float dt);

  [[nodiscard]] EffectView view() const;
  void add_to(Hasher& hasher) const;
};

}  // namespace mulli
