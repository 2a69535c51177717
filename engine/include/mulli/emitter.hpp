#pragma once

#include <mulli/body.hpp>
#include <mulli/curve.hpp>
#include <mulli/ids.hpp>
#include <mulli/math.hpp>
#include <mulli/zone.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace mulli {

/// When particles are born.
enum class EmitterTrigger : std::uint8_t {
  Steady,     ///< `rate` a second
  Burst,      ///< `count` at `start`
  Pulses,     ///< `count` every `period`
  Distance,   ///< `rate` for each metre that the emitter moves
  Impact,     ///< `rate` for each N·s of a body's impact, at its point
  Death,      ///< `count` where each of the parent's particles dies
  Collision,  ///< `count` where each of the parent's particles hits a body
};

/// The axis of the cone of starting velocities.
enum class EmitterAim : std::uint8_t {
  Direction,
  Outward,  ///< out of the zone, or of the surface that was hit
  Around,   ///< anticlockwise about the zone's y axis
};

enum class EffectHit : std::uint8_t { Bounce, Stick, Die };
enum class EffectStyle : std::uint8_t { Sprite, Streak, Trail };
enum class EffectSprite : std::uint8_t { Dot, Puff, Flake };

enum class EffectBlend : std::uint8_t {
  Glow,      ///< partly additive: it adds more light than it hides
  Additive,  ///< for light
  Blended,   ///< alpha-blended, for smoke or paint
};

/// A source of short-lived effect particles. Forces move them, but they exert no force on anything.
struct EmitterDef {
  std::string name;
  glm::dvec3 position{0};  ///< used when it is attached to no body, m
  float rate = 100;        ///< births a second, or as `when` says
  glm::vec3 direction{0, 1, 0};
  float spread = 0.2F;       ///< half the angle of the cone of starting velocities, rad
  Range speed{4, 5};         ///< m/s
  Range life{1, 2};          ///< s
  Range size{0.02F, 0.04F};  ///< radius, m
  Color color{1, 1, 1};
  float gravity_scale = 1;
  float drag = 0;              ///< 1/s
  bool collide = true;         ///< whether they hit bodies
  float restitution = 0.3F;    ///< of a bounce
  std::uint32_t cap = 100000;  ///< the most that live at once
  std::uint32_t seed = 1;
  double clock = 0;  ///< how long it has run, s

  // When particles are born.
  bool enabled = true;  ///< its clock stops while it is off; switching a burst on fires it again
  EmitterTrigger when = EmitterTrigger::Steady;
  std::uint32_t count = 100;
  float start = 0;                           ///< by its clock, s
  float duration = kUnlimited;               ///< s
  float period = 1;                          ///< of the pulses, and of the rate's curve, s
  Curve rate_curve;                          ///< multiplies a steady rate
  float least_impulse = 0;                   ///< weaker impacts emit nothing, N·s
  std::uint32_t impact_groups = kAllGroups;  ///< the groups whose impacts count, if it has no `body`
  EmitterId parent;                          ///< the emitter that triggers Death or Collision; null once it is removed
  double tally = 0;                          ///< the births that distance, impacts and the parent have requested so far

  // Where particles are born.
  BodyId body;          ///< the body that it is attached to, takes its axes from, and is removed with
  glm::vec3 anchor{0};  ///< from that body's centre of mass and in its axes, m
  float inherit = 0;    ///< the fraction of the body's or parent particle's velocity that is inherited
  Zone zone;
  EmitterAim aim = EmitterAim::Direction;
  std::optional<Zone> velocity_zone;  ///< velocities are drawn from this zone (m/s) instead of the cone and `speed`
  std::vector<Zone> kill_zones;

  /// If this is set, the emitter makes grains or drops of this matter wherever they fit, and its kill zones drain them.
  /// If the matter is removed, the emitter is switched off.
  MatterId pours;

  // How particles move.
  Range mass{1, 1};          ///< for attraction, and for fields that are forces; kg
  std::uint32_t groups = 1;  ///< a field acts on the particles if its `groups` include one of these
  float attraction = 0;      ///< the gravitational constant between them, m³/(kg·s²)
  float softening = 0.05F;   ///< the distance below which the attraction fades, m
  float flock_radius = 0;    ///< how far each sees the others; at 0 they do not flock; m
  float separation = 8;      ///< m/s²
  float alignment = 3;       ///< 1/s
  float cohesion = 2;        ///< 1/s²
  float cruise = 3;          ///< the speed that each member of a flock tries to keep, m/s
  EffectHit on_hit = EffectHit::Bounce;
  float friction = 0;     ///< of a bounce
  float stain_life = 10;  ///< the lifetime of a particle that has stuck, s
  float stain_size = 2;   ///< a stain's radius as a multiple of the particle's

  // How particles are drawn. A particle's colour is the product of `color`, the palette and the gradient.
  EffectStyle style = EffectStyle::Sprite;
  EffectSprite sprite = EffectSprite::Dot;
  EffectBlend blend = EffectBlend::Glow;
  float trail = 0.05F;     ///< the time that a streak or a trail spans, s
  Range spin{0, 0};        ///< of a sprite, rad/s
  Gradient palette;        ///< each particle takes the colour of a random position on it
  bool one_color = false;  ///< whether particles that are born together take the same position
  Gradient gradient;       ///< over life
  Curve size_curve;        ///< multiplies the drawn size over life; collisions use the size at birth
  float opacity = 1;
  Curve opacity_curve;          ///< over life; left empty, they fade through the last third
  float light = 0;              ///< how far they light the things around them, m
  std::uint64_t user_data = 0;  ///< for the program's own use; a snapshot keeps it, and a file does not
};

/// A particle that has stuck to a body.
struct Stain {
  BodyId body;
  glm::vec3 position{0};  ///< on the surface, from the body's centre of mass and in its axes, m
  glm::vec3 normal{0};    ///< in the body's axes
  float size = 0;         ///< radius, m
  float shade = 0;        ///< its position on the palette
  float stage = 0;        ///< the fraction of its life that the particle had lived
  float age = 0;          ///< since it stuck, s
};

inline constexpr std::size_t kTrailPoints = 8;

/// An emitter's live particles, as arrays of equal length. Valid until the world next changes.
struct EffectView {
  glm::dvec3 origin{0};
  std::span<const float> x, y, z;     ///< from the origin, m
  std::span<const float> vx, vy, vz;  ///< m/s
  std::span<const float> age, life;   ///< s
  std::span<const float> size;        ///< m
  std::span<const float> mass;        ///< kg; empty when all are alike
  std::span<const float> spin;        ///< rad/s; empty when none spins
  std::span<const float> shade;       ///< the position on the palette; empty without one
  /// For trails, these are the x, y and z of earlier positions, the latest first.
  std::array<std::array<std::span<const float>, 3>, kTrailPoints> trail;
  float trail_phase = 0;          ///< the age of the latest trail point, over the time between two points
  std::span<const Stain> stains;  ///< oldest first; `cap` limits their number too
  bool full = false;              ///< whether `cap` has prevented a birth within the last second
};

}  // namespace mulli
