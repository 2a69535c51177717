// Validates emitters and force fields. As in checks.cpp, the bounds only keep the arithmetic finite.
#include "api/checks.hpp"

#include "core/limits.hpp"

#include <fmt/core.h>

namespace mulli {
namespace {

constexpr double kStrongest = 1e6;
constexpr double kLongest = 1e9;  // s

void check_zone(const std::string& key, const Zone& zone, BodyId body) {
  const auto at = [&](const char* member) { return key + "." + member; };
  check_choice(at("type").c_str(), zone.type, ZoneType::Surface);
  check_vector(at("position").c_str(), zone.position, kLargestSize);
  unit_rotation(at("rotation").c_str(), zone.rotation);
  check_between(at("radius").c_str(), zone.radius, 0, kLargestSize);
  check_between(at("length").c_str(), zone.length, 0, kLargestSize);
  for (int axis = 0; axis < 3; ++axis) check_between(at("size").c_str(), zone.size[axis], 0, kLargestSize);
  check_between(at("thickness").c_str(), zone.thickness, 0, kLargestSize);
  if (zone.type == ZoneType::Surface && !body) throw Error(at("type"), R"(a surface needs a "body" to ride on)");
}

template <class Point>
void check_order(const char* key, const std::vector<Point>& points, float Point::*x) {
  float last = 0;
  for (const Point& point : points) {
    if (!(point.*x >= last && point.*x <= 1))
      throw Error(key, fmt::format("its points must be in order from 0 to 1, but {:g} is not", point.*x));
    last = point.*x;
  }
}

void check_curve(const char* key, const Curve& curve, double most) {
  check_order(key, curve, &vec2::x);
  for (const vec2& point : curve) check_between(key, point.y, 0, most);
}

void check_gradient(const char* key, const Gradient& gradient) {
  check_order(key, gradient, &ColorStop::at);
  for (const ColorStop& stop : gradient) {
    for (int channel = 0; channel < 3; ++channel) check_between(key, stop.color[channel], 0, 1);
  }
}

template <class Def>
void check_placement_and_timing(const Def& def) {
  check_position("position", def.position);
  check_vector("anchor", def.anchor, kLargestSize);
  check_direction("direction", def.direction);
  check_between("start", def.start, 0, kLongest);
  if (def.duration != kUnlimited) check_between("duration", def.duration, 0, kLongest);
  check_between("clock", def.clock, 0, kLongest);
}

void check_spawning(const EmitterDef& def) {
  check_choice("when", def.when, EmitterTrigger::Collision);
  check_choice("aim", def.aim, EmitterAim::Around);
  check_between("rate", def.rate, 0, 1e8);
  check_between("count", def.count, 0, 2e7);
  check_between("period", def.period, 1e-2, kLongest);
  check_curve("rate_curve", def.rate_curve, 10);
  check_between("least_impulse", def.least_impulse, 0, 1e15);
  check_between("tally", def.tally, 0, 1e15);
  check_between("cap", def.cap, 0, 2e7);
  check_between("inherit", def.inherit, -10, 10);
  check_zone("zone", def.zone, def.body);
  if (def.velocity_zone) check_zone("velocity_zone", *def.velocity_zone, def.body);
  check_between("spread", def.spread, 0, 3.1416);
  check_range("speed", def.speed, 0, kFastest);
  check_range("life", def.life, 1e-3, 1e6);
  check_range("size", def.size, 1e-5, kLargestSize);
  check_range("mass", def.mass, 1e-9, 1e15);
  check_range("spin", def.spin, -kFastest, kFastest);
}

void check_motion(const EmitterDef& def) {
  check_choice("on_hit", def.on_hit, EffectHit::Die);
  check_between("gravity_scale", def.gravity_scale, -1000, 1000);
  check_between("drag", def.drag, 0, 1e6);
  check_between("attraction", def.attraction, -kStrongest, kStrongest);
  check_between("softening", def.softening, 1e-4, kLargestSize);
  check_between("flock_radius", def.flock_radius, 0, kLargestSize);
  if (def.flock_radius > 0) check_between("flock_radius", def.flock_radius, 1e-5, kLargestSize);
  check_between("separation", def.separation, 0, kStrongest);
  check_between("alignment", def.alignment, 0, kStrongest);
  check_between("cohesion", def.cohesion, 0, kStrongest);
  check_between("cruise", def.cruise, 0, kFastest);
  check_between("restitution", def.restitution, 0, 1);
  check_between("friction", def.friction, 0, 1000);
  check_between("stain_life", def.stain_life, 0, 1e6);
  check_between("stain_size", def.stain_size, 0, 1000);
  for (std::size_t i = 0; i < def.kill_zones.size(); ++i)
    check_zone(fmt::format("kill_zones[{}]", i), def.kill_zones[i], def.body);
}

}  // namespace

void check(const EmitterDef& def) {
  check_placement_and_timing(def);
  check_spawning(def);
  check_motion(def);
  check_color(def.color);
  check_choice("style", def.style, EffectStyle::Trail);
  check_choice("sprite", def.sprite, EffectSprite::Flake);
  check_choice("blend", def.blend, EffectBlend::Blended);
  check_between("trail", def.trail, 0, 1000);
  check_gradient("palette", def.palette);
  check_gradient("gradient", def.gradient);
  check_curve("size_curve", def.size_curve, 1000);
  check_between("opacity", def.opacity, 0, 1);
  check_curve("opacity_curve", def.opacity_curve, 1);
  check_between("light", def.light, 0, kLargestSize);
}

void check(const ForceFieldDef& def) {
  using enum ForceFieldType;
  check_choice("type", def.type, Seek);
  check_placement_and_timing(def);
  const bool non_negative = def.type == Drag || def.type == Wind || def.type == Vortex || def.type == Seek;
  check_between("strength", def.strength, non_negative ? 0 : -kStrongest, kStrongest);
  check_between("quadratic", def.quadratic, 0, kStrongest);
  check_between("speed", def.speed, def.type == SpeedLimit ? 0 : -kFastest, kFastest);
  check_between("radius", def.radius, 1e-4, kLargestSize);
  check_between("falloff", def.falloff, 0, 3);
  check_between("inflow", def.inflow, -kFastest, kFastest);
  check_between("lift", def.lift, -kFastest, kFastest);
  check_between("flare", def.flare, 0, 1000);
  check_between("damping", def.damping, 0, kStrongest);
  if (def.period != kUnlimited) check_between("period", def.period, 1e-2, kLongest);
  if (def.zone) check_zone("zone", *def.zone, def.body);
}

}  // namespace mulli
