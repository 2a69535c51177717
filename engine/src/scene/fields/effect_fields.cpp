// The descriptions of emitters, force fields and their parts.
#include "scene/fields/field_parts.hpp"

namespace mulli {
namespace {

using namespace scene;
using Fields = std::vector<Field>;

constexpr Words<11> kZoneTypes{"point", "line", "disc", "ring",     "rectangle", "sphere",
                               "shell", "box",  "cone", "cylinder", "surface"};
constexpr Words<7> kTriggers{"steady", "burst", "pulses", "distance", "impact", "death", "collision"};
constexpr Words<3> kAims{"direction", "outward", "around"};
constexpr Words<3> kHits{"bounce", "stick", "die"};
constexpr Words<3> kStyles{"sprite", "streak", "trail"};
constexpr Words<3> kSprites{"dot", "puff", "flake"};
constexpr Words<3> kBlends{"glow", "additive", "blended"};
constexpr Words<10> kFieldTypes{"gravity",    "drag",      "wind",  "attractor",   "vortex",
                                "turbulence", "explosion", "drift", "speed_limit", "seek"};

/// For the fields that are read only when an enumeration has one of some values.
template <class Enum>
auto only_for(Enum value) {
  return [value](auto... among) { return only_if(((value == among) || ...)); };
}

void add_section(Fields& all, std::string_view title, Fields section, unsigned flags = 0) {
  section.front().section = title;
  for (Field& field : section) field.flags |= flags;
  all.insert(all.end(), section.begin(), section.end());
}

template <class Def>
Fields seat(Def& def) {
  return {
      {"position", &def.position, "m", {}, "Where it is", only_if(!def.body)},
      {"body", &def.body, "", {}, "What it rides on. It takes that body's axes, and goes when the body does"},
      {"anchor", &def.anchor, "m", {}, "From the body's centre of mass, in its axes", only_if(bool{def.body})},
  };
}

Field start(float& value) { return {"start", &value, "s", {0, 10}, "When it begins, by its own clock"}; }
Field duration(float& value, unsigned flags) {
  return {"duration", &value, "s", {0.02F, 60}, "How long it goes on", Field::kLimit | flags};
}
Field clock(double& value) { return {"clock", &value, "s", {}, "How long it has run", Field::kState}; }

Fields when(EmitterDef& def) {
  using enum EmitterTrigger;
  const auto only = only_for(def.when);
  const std::string_view rate_unit = def.when == Distance ? "/m" : def.when == Impact ? "/N·s" : "/s";
  return {
      {"when", choice(def.when, kTriggers), "", {}, "What makes particles be born"},
      {"parent", &def.parent, "", {}, "The emitter whose particles set this one off", only(Death, Collision)},
      {"rate",
       &def.rate,
       rate_unit,
       {1, 100000},
       "Births for each second, metre moved or N·s of impact",
       only(Steady, Distance, Impact)},
      {"count", &def.count, "", {1, 100000}, "Births each time", only(Burst, Pulses, Death, Collision)},
      {"rate_curve", &def.rate_curve, "", {0, 2}, "Multiplies the rate through each period", only(Steady)},
      {"period",
       &def.period,
       "s",
       {0.05F, 30},
       "Of the pulses, or of the rate's curve",
       def.rate_curve.empty() ? only(Pulses) : only(Pulses, Steady)},
      {"least_impulse", &def.least_impulse, "N·s", {0, 200}, "Softer impacts make nothing", only(Impact)},
      {"impact_groups",
       &def.impact_groups,
       "",
       {},
       "The groups of the bodies whose impacts count",
       Field::kBits | only(Impact) | only_if(!def.body)},
      start(def.start),
      duration(def.duration, only_if(def.when != Burst)),
      {"cap", &def.cap, "", {}, "The most that live at once", only_if(!def.pours)},
      {"seed", &def.seed, "", {}, "The same seed gives the same particles"},
      clock(def.clock),
      {"tally", &def.tally, "", {}, "The births that distance, impacts and the parent have called for", Field::kState},
  };
}

Fields where(EmitterDef& def) {
  const unsigned cone = only_if(!def.velocity_zone);
  Fields all = seat(def);
  all.insert(all.end(), {
                            {"zone", &def.zone, "m", {}, "Particles are born evenly through it"},
                            {"aim",
                             choice(def.aim, kAims),
                             "",
                             {},
                             "Along the direction, out of the zone or what was hit, or round the zone",
                             cone},
                            {"direction",
                             &def.direction,
                             "",
                             {},
                             "The axis of the cone of starting velocities",
                             cone | only_if(def.aim == EmitterAim::Direction)},
                            {"spread", &def.spread, "rad", kHalfTurn, "Half the angle of that cone", cone},
                            {"speed", &def.speed, "m/s", {}, "At birth: least and most", cone},
                            {"velocity_zone",
                             &def.velocity_zone,
                             "m/s",
                             {},
                             "Starting velocities are points of it, in place of the cone"},
                            {"inherit", &def.inherit, "", kFraction,
                             "The share that they take of the body's or the parent's velocity"},
                            {"kill_zones", &def.kill_zones, "m", {}, "Particles die when they enter one"},
                        });
  return all;
}

Fields birth(EmitterDef& def) {
  return {
      {"life", &def.life, "s", {}, "Least and most"},
      {"size", &def.size, "m", {}, "Radius: least and most"},
      {"mass", &def.mass, "kg", {}, "For attraction, and for fields that are forces: least and most"},
      {"spin",
       &def.spin,
       "rad/s",
       {},
       "Least and most",
       only_if(def.style == EffectStyle::Sprite && def.sprite != EffectSprite::Dot)},
      {"color", &def.color, "", {}, "Multiplies the palette and the gradient", Field::kColor},
      {"palette", &def.palette, "", {}, "Each particle takes a colour from somewhere along it"},
      {"one_color", &def.one_color, "", {}, "Those born together take the same", only_if(!def.palette.empty())},
  };
}

Fields looks(EmitterDef& def) {
  const bool sprite = def.style == EffectStyle::Sprite;
  return {
      {"style",
       choice(def.style, kStyles),
       "",
       {},
       "A streak lies along the velocity; a trail follows the way it came"},
      {"sprite", choice(def.sprite, kSprites), "", {}, "The shape of each", only_if(sprite)},
      {"trail", &def.trail, "s", {0.005F, 3}, "The time that a streak or a trail spans", only_if(!sprite)},
      {"blend",
       choice(def.blend, kBlends),
       "",
       {},
       "Additive for light, blended for smoke or paint; a glow is between"},
      {"gradient", &def.gradient, "", {}, "Colour from birth to death"},
      {"size_curve", &def.size_curve, "", {0, 4}, "Multiplies the size from birth to death"},
      {"opacity", &def.opacity, "", kFraction, "At its most"},
      {"opacity_curve", &def.opacity_curve, "", kFraction,
       "From birth to death. With none, they fade in the last third"},
      {"light", &def.light, "m", {0, 20}, "How far they light the things around them"},
  };
}

Fields flight(EmitterDef& def) {
  const unsigned flock = only_if(def.flock_radius > 0);
  const unsigned hit = only_if(def.collide);
  const auto only = only_for(def.on_hit);
  return {
      {"gravity_scale", &def.gravity_scale, "", {-2, 2}, "Multiplies the world's gravity"},
      {"drag", &def.drag, "/s", {0, 10}, "How fast velocity decays"},
      {"groups", &def.groups, "", {}, "A field acts on them when it names one of these", Field::kBits},
      {"attraction", &def.attraction, "m³/kg·s²", {0, 1}, "The gravitational constant between its particles"},
      {"softening",
       &def.softening,
       "m",
       {0.005F, 2},
       "Nearer than this, the attraction fades",
       only_if(def.attraction != 0)},
      {"flock_radius", &def.flock_radius, "m", {0, 5}, "How far each sees the others. At 0 they do not flock"},
      {"separation", &def.separation, "m/s²", {0, 50}, "Away from the nearest", flock},
      {"alignment", &def.alignment, "/s", {0, 20}, "Toward the neighbours' velocity", flock},
      {"cohesion", &def.cohesion, "/s²", {0, 50}, "Toward the neighbours' middle", flock},
      {"cruise", &def.cruise, "m/s", {0, 20}, "The speed that each tries to keep", flock},
      {"collide", &def.collide, "", {}, "Whether they hit bodies, or pass through"},
      {"on_hit", choice(def.on_hit, kHits), "", {}, "One that sticks becomes a stain, and moves with the body", hit},
      {"restitution", &def.restitution, "", kFraction, "Of a bounce", hit | only(EffectHit::Bounce)},
      {"friction", &def.friction, "", {0, 2}, "Of a bounce", hit | only(EffectHit::Bounce)},
      {"stain_life", &def.stain_life, "s", {0.1F, 120}, "How long a stain lasts", hit | only(EffectHit::Stick)},
      {"stain_size", &def.stain_size, "", {0.5F, 6}, "Over the particle's size", hit | only(EffectHit::Stick)},
  };
}

Field strength(ForceFieldDef& def) {
  const auto as = [&](std::string_view unit, Range range, std::string_view help) {
    return Field{"strength", &def.strength, unit, range, help, only_if(def.type != ForceFieldType::SpeedLimit)};
  };
  switch (def.type) {
    case ForceFieldType::Gravity: return as("m/s²", {-30, 30}, "Along the direction");
    case ForceFieldType::Attractor: return as("m/s²", {-100, 100}, "At the radius. Below 0 it repels");
    case ForceFieldType::Turbulence: return as("m/s²", {0, 100}, "Of a typical eddy");
    case ForceFieldType::Explosion: return as("m/s", {0, 50}, "The kick at the centre");
    case ForceFieldType::Drift: return as("m/s", {0, 10}, "The spread of velocity that a second of random kicks gives");
    case ForceFieldType::Seek: return as("/s²", {0, 100}, "Acceleration for each metre from the target");
    default: return as("/s", {0, 20}, "How fast things take the air's velocity");
  }
}

Fields force(ForceFieldDef& def) {
  using enum ForceFieldType;
  const auto only = only_for(def.type);
  return {
      strength(def),
      {"quadratic", &def.quadratic, "/m", {0, 5}, "More drag, by the square of the speed", only(Drag, Wind, Vortex)},
      {"speed",
       &def.speed,
       "m/s",
       {0, 40},
       "Of the air or its eddies, or the limit",
       only(Wind, Vortex, Turbulence, SpeedLimit)},
      {"direction",
       &def.direction,
       "",
       {},
       "Of the pull or the air, or the vortex's axis",
       only(Gravity, Wind, Vortex, Turbulence)},
      {"radius",
       &def.radius,
       "m",
       {0.05F, 30},
       "Of the core, an eddy or the blast",
       only(Attractor, Vortex, Turbulence, Explosion)},
      {"falloff", &def.falloff, "", {0, 3}, "The power of the distance by which it weakens", only(Attractor)},
      {"inflow", &def.inflow, "m/s", {0, 20}, "Of the air toward the wall of the core", only(Vortex)},
      {"lift", &def.lift, "m/s", {-20, 20}, "Of the air along the axis", only(Vortex)},
      {"flare", &def.flare, "", kFraction, "What the radius gains for each metre along the axis", only(Vortex)},
      {"damping", &def.damping, "/s", {0, 20}, "How fast velocity decays", only(Seek)},
      {"as_force",
       &def.as_force,
       "",
       {},
       "The figures are for 1 kg, and what is heavier feels it less",
       only_if(def.type != SpeedLimit)},
      {"seed", &def.seed, "", {}, "The same seed gives the same pattern", only(Turbulence, Drift)},
  };
}

}  // namespace

Fields fields(EmitterDef& def) {
  Fields all{name(def.name),
             {"enabled", &def.enabled, "", {}, "Whether it emits. Switching a burst on sets it off again"},
             {"pours", &def.pours, "", {}, "Matter whose grains or drops it makes, in place of effect particles"}};
  add_section(all, "When", when(def));
  add_section(all, "Where", where(def));
  add_section(all, "At birth", birth(def), only_if(!def.pours));
  add_section(all, "Looks", looks(def), only_if(!def.pours));
  add_section(all, "Flight", flight(def), only_if(!def.pours));
  return all;
}

Fields fields(ForceFieldDef& def) {
  Fields all{name(def.name),
             {"type", choice(def.type, kFieldTypes), "", {}, "What kind of force it is", Field::kWritten},
             {"enabled", &def.enabled, "", {}, "Whether it acts. Switching an explosion on sets it off again"}};
  add_section(all, "Force", force(def));
  add_section(all, "Where", seat(def));
  all.push_back({"zone", &def.zone, "m", {}, "It acts only inside this. Left out, everywhere"});
  add_section(all, "Acts on",
              {
                  {"effects", &def.effects, "", {}, "The particles of emitters"},
                  {"bodies", &def.bodies, "", {}, "At their centres of mass"},
                  {"particles", &def.particles, "", {}, "Those of aggregates too"},
                  {"cloth", &def.cloth, "", {}, "Each of its points"},
                  {"hair", &def.hair, "", {}, "Each of its points"},
                  {"matter", &def.matter, "", {}, "Grains and drops"},
                  {"groups", &def.groups, "", {}, "It acts only on what is in one of these groups", Field::kBits},
              });
  add_section(all, "When",
              {
                  start(def.start),
                  duration(def.duration, only_if(def.type != ForceFieldType::Explosion)),
                  {"period", &def.period, "s", {0.1F, 60}, "After which it starts again", Field::kLimit},
                  clock(def.clock),
              });
  return all;
}

Fields fields(Zone& zone) {
  using enum ZoneType;
  const auto only = only_for(zone.type);
  return {
      {"type",
       choice(zone.type, kZoneTypes),
       "",
       {},
       "A surface is that of the body that it rides on",
       Field::kWritten},
      {"radius", &zone.radius, "m", kSize, "Half the width", only(Disc, Ring, Sphere, Shell, Cone, Cylinder)},
      {"length", &zone.length, "m", kSize, "Along y", only(Line, Cone, Cylinder)},
      {"size", &zone.size, "m", kSize, "Full edge lengths. A rectangle takes x and z", only(Rectangle, Box)},
      {"thickness",
       &zone.thickness,
       "m",
       {0, 2},
       "Gives it a volume",
       only(Point, Line, Disc, Ring, Rectangle, Shell, Surface)},
      {"position", &zone.position, "m", {}, "From the emitter or field", only_if(zone.type != Surface)},
      {"rotation", &zone.rotation, "", {}, "From the zone's axes to theirs", only_if(zone.type != Surface)},
  };
}

Fields fields(ColorStop& stop) {
  return {
      {"at", &stop.at, "", kFraction, "Its place along the gradient", Field::kRequired},
      {"color", &stop.color, "", {}, "The colour there", Field::kColor | Field::kRequired},
  };
}

}  // namespace mulli
