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
  Glow,      ///< hides less than it adds
  Additive,  ///< light
  Blended,   ///< smoke or paint
};

/// A source of short-lived effect particles. They are moved by forces and push nothing.
struct EmitterDef {
  std::string name;
  glm::dvec3 position{0};  ///< when it rides on no body, m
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

  // When.
  bool enabled = true;  ///< its clock stands while it is off; switching a burst on sets it off again
  EmitterTrigger when = EmitterTrigger::Steady;
  std::uint32_t count = 100;
  float start = 0;                           ///< by its clock, s
  float duration = kUnlimited;               ///< s
  float period = 1;                          ///< of the pulses, and of the rate's curve, s
  Curve rate_curve;                          ///< multiplies a steady rate
  float least_impulse = 0;                   ///< softer impacts make nothing, N·s
  std::uint32_t impact_groups = kAllGroups;  ///< of the bodies whose impacts count, when it rides on none
  EmitterId parent;                          ///< null once that is removed
  double tally = 0;  ///< the births that distance, impacts and the parent have called for so far

  // Where.
  BodyId body;          ///< it rides on this, takes its axes, and goes when it does
  glm::vec3 anchor{0};  ///< from that body's centre of mass and in its axes, m
  float inherit = 0;    ///< the share that they take of the velocity of the body or the parent's particle
  Zone zone;
  EmitterAim aim = EmitterAim::Direction;
  std::optional<Zone> velocity_zone;  ///< in m/s; it takes the place of the cone and the speed
  std::vector<Zone> kill_zones;

  /// It makes grains or drops of this, where there is room, and its kill zones drain them. If the matter is removed,
  /// the emitter is switched off.
  MatterId pours;

  // Flight.
  Range mass{1, 1};          ///< for attraction, and for fields that are forces; kg
  std::uint32_t groups = 1;  ///< a field acts on them when it names one of these
  float attraction = 0;      ///< the gravitational constant between them, m³/(kg·s²)
  float softening = 0.05F;   ///< nearer than this, the attraction fades, m
  float flock_radius = 0;    ///< how far each sees the others; at 0 they do not flock; m
  float separation = 8;      ///< m/s²
  float alignment = 3;       ///< 1/s
  float cohesion = 2;        ///< 1/s²
  float cruise = 3;          ///< the speed that each of a flock tries to keep, m/s
  EffectHit on_hit = EffectHit::Bounce;
  float friction = 0;     ///< of a bounce
  float stain_life = 10;  ///< of one that has stuck, s
  float stain_size = 2;   ///< over the particle's

  // Looks. A particle's colour is the product of `color`, the palette and the gradient.
  EffectStyle style = EffectStyle::Sprite;
  EffectSprite sprite = EffectSprite::Dot;
  EffectBlend blend = EffectBlend::Glow;
  float trail = 0.05F;     ///< the time that a streak or a trail spans, s
  Range spin{0, 0};        ///< of a sprite, rad/s
  Gradient palette;        ///< each takes a colour from somewhere along it
  bool one_color = false;  ///< those born together take the same
  Gradient gradient;       ///< over life
  Curve size_curve;        ///< over life; bodies are hit with the size at birth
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
  float shade = 0;        ///< its place on the palette
  float stage = 0;        ///< the share of its life that the particle had lived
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
  std::span<const float> shade;       ///< the place on the palette; empty without one
  /// For trails: the x, y and z of earlier places, the latest first.
  std::array<std::array<std::span<const float>, 3>, kTrailPoints> trail;
  float trail_phase = 0;          ///< the age of the latest, over the time between two
  std::span<const Stain> stains;  ///< the oldest first; the cap holds for them too
  bool full = false;              ///< the cap has turned births away within the last second
};

}  // namespace mulli
