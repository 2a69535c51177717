#include "effects/spawner.hpp"

#include "effects/timing.hpp"

namespace mulli {
namespace {

/// Farther from the origin than this, births would lose precision; m.
constexpr double kFarFromOrigin = 32;
constexpr double kMostForOneCause = 1e9;
constexpr double kLargestTally = 1e15;

std::uint64_t born_by(double tally) { return static_cast<std::uint64_t>(std::llround(tally)); }

}  // namespace

void Births::add(Salvo salvo, std::uint64_t due) {
  if (due == 0) return;
  salvo.due_before = std::exchange(due_, due_ + due);
  salvos_.push_back(salvo);
}

void Births::add_evenly(Salvo salvo, double from, double to, double oldest, double youngest) {
  salvo.first = born_by(from);
  if (born_by(to) <= salvo.first) return;
  salvo.spacing = (oldest - youngest) / (to - from);
  salvo.oldest = oldest - (static_cast<double>(salvo.first) + 0.5 - from) * salvo.spacing;
  add(salvo, born_by(to) - salvo.first);
}

void Births::add_tallied(const Salvo& salvo, double rise, double oldest, double youngest) {
  const double to = def_->tally + std::min(rise, kMostForOneCause);
  add_evenly(salvo, def_->tally, to, oldest, youngest);
  def_->tally = to < kLargestTally ? to : 0;
}

void Births::plan_by_clock(const BirthCauses& causes) {
  const EmitterDef& def = *def_;
  const double now = def.clock + dt_;
  const auto within = [&](double clock) {
    return std::clamp<double>(clock, def.start, double{def.start} + def.duration);
  };
  const double from = within(def.clock);
  const double to = within(now);
  if (def.when == EmitterTrigger::Steady) {
    const auto tally = [&](double clock) {
      const double run = clock - def.start;
      return def.rate * (def.rate_curve.empty() ? run : def.period * area_under(def.rate_curve, run / def.period));
    };
    return add_evenly({.seat = causes.seat}, tally(from), tally(to), now - from, now - to);
  }
  const bool once = def.when == EmitterTrigger::Burst;
  const double period = once ? kEndless : def.period;
  const std::uint64_t last = beats_before(once ? now : to, def.start, period);
  for (std::uint64_t beat = beats_before(def.clock, def.start, period); beat < last; ++beat) {
    const double instant = def.start + static_cast<double>(beat) * def.period;
    add({.first = beat * def.count, .oldest = now - instant, .seat = causes.seat}, def.count);
  }
}

void Births::plan_impacts(const BirthCauses& causes) {
  const EmitterDef& def = *def_;
  const auto watched = [&](BodyId id) {
    return def.body ? id == def.body : (causes.bodies[id.index].groups & def.impact_groups) != 0;
  };
  for (const HitEvent& hit : causes.hits) {
    if (hit.impulse < def.least_impulse || !(watched(hit.a) || watched(hit.b))) continue;
    const Body& a = causes.bodies[hit.a.index];
    const Body& b = causes.bodies[hit.b.index];
    const bool of_a = watched(hit.a) && (!watched(hit.b) || a.inverse_mass > b.inverse_mass);
    const Body& body = of_a ? a : b;
    add_tallied({.seat = {hit.point, causes.seat.rotation},
                 .inherited = body.velocity_at(hit.point - body.position),
                 .normal = of_a ? -hit.normal : hit.normal},
                double{def.rate} * hit.impulse, dt_, 0);
  }
}

void Births::plan_offspring(const BirthCauses& causes) {
  for (const EffectEvent& event : causes.parent_events) {
    if (event.kind != def_->when) continue;
    add_tallied({.seat = {event.place}, .inherited = event.velocity, .normal = event.normal}, def_->count, event.age,
                event.age);
  }
}

void Births::plan(Emitter& emitter, const BirthCauses& causes, std::uint32_t room) {
  EmitterDef& def = *(def_ = &emitter.def);
  dt_ = causes.dt;
  planar_ = causes.planar;
  salvos_.clear();
  due_ = count_ = 0;
  const dvec3& here = causes.seat.place;
  const dvec3 before = std::exchange(emitter.last_place, here).value_or(here - dvec3(causes.seat.velocity) * dt_);
  if (!def.enabled) return;

  const double since = def.clock + dt_ / 2 - def.start;
  if (def.when <= EmitterTrigger::Pulses) {
    plan_by_clock(causes);
  } else if (since >= 0 && since < def.duration) {
    if (def.when == EmitterTrigger::Distance) {
      Seat seat = causes.seat;
      seat.velocity = (here - before) / dt_;
      add_tallied({.seat = seat}, def.rate * glm::distance(here, before), dt_, 0);
    } else {
      def.when == EmitterTrigger::Impact ? plan_impacts(causes) : plan_offspring(causes);
    }
  }
  def.clock += dt_;
  count_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(due_, room));
  if (count_ == 0) return;

  const dvec3& place = salvos_.front().seat.place;
  if (emitter.particles.count() == 0 || glm::distance(place, emitter.origin) > kFarFromOrigin)
    emitter.move_origin(place);
  origin_ = emitter.origin;
  surface_ = emitter.surface.get();
  region_ = Region(def.zone, causes.seat);
  if (def.velocity_zone) velocity_region_ = Region(*def.velocity_zone, causes.seat);
  axes_ = axes_about(def.direction);
  cap_depth_ = 2 * square(static_cast<float>(cos_sin(def.spread / 2).y));
}

mat3 Births::axes_about(const vec3& axis) const {
  const vec3 unit = normalize_or(planar_ ? vec3(vec2(axis), 0) : axis, vec3(0, 1, 0));
  const vec3 side = planar_ ? vec3(-unit.y, unit.x, 0) : perpendicular(unit);
  return {unit, side, glm::cross(unit, side)};
}

// The area of a cap of a sphere is in proportion to its depth, so an even depth fills the cone evenly.
vec3 Births::in_cone(const mat3& axes, float first, float second) const {
  if (planar_) return axes * vec3(cos_sin((2 * first - 1) * def_->spread), 0);
  const float depth = first * cap_depth_;
  return axes * vec3(1 - depth, vec2(cos_sin(2 * kPi * second)) * std::sqrt(std::max(depth * (2 - depth), 0.0F)));
}

vec3 Births::aim_at(const SurfacePoint& spot) const {
  if (def_->aim == EmitterAim::Outward) return spot.normal;
  const vec3 axis = region_.pose.rotation * vec3(0, 1, 0);
  return normalize_or(glm::cross(axis, spot.point - region_.pose.position), glm::cross(axis, spot.normal));
}

Newborn Births::newborn(std::uint32_t n) const {
  const EmitterDef& def = *def_;
  const std::uint64_t place = due_ == count_ ? n : n * (due_ / count_) + n * (due_ % count_) / count_;
  const Salvo& salvo = *std::prev(std::ranges::upper_bound(salvos_, place, {}, &Salvo::due_before));
  const std::uint64_t rank = place - salvo.due_before;
  Rng rng(def.seed, salvo.first + rank);
  const float first = rng.unit();
  const float second = rng.unit();
  const float speed = rng.within(def.speed);
  Newborn born{
      .age = static_cast<float>(std::clamp(salvo.oldest - static_cast<double>(rank) * salvo.spacing, 0.0, dt_)),
      .life = rng.within(def.life),
      .size = rng.within(def.size),
      .mass = rng.within(def.mass),
      .spin = rng.within(def.spin),
      .shade = rng.unit()};
  if (def.one_color) born.shade = Rng(~def.seed, salvo.first).unit();

  const bool aimed = def.aim != EmitterAim::Direction;
  SurfacePoint spot = region_.is_point() && !aimed ? SurfacePoint{region_.pose.position} : region_.draw(rng, surface_);
  if (region_.form == Region::Form::Body) spot.point += spot.normal * born.size;
  const Seat& seat = salvo.seat;
  const quat turn = seat.spin == vec3(0) ? seat.rotation : rotation_by(seat.spin * -born.age) * seat.rotation;
  if (def.aim == EmitterAim::Outward && salvo.normal != vec3(0)) spot.normal = glm::conjugate(turn) * salvo.normal;
  const vec3 own = def.velocity_zone ? velocity_region_.draw(rng, surface_).point
                                     : in_cone(aimed ? axes_about(aim_at(spot)) : axes_, first, second) * speed;
  // The seat is followed back to the instant of birth, round the body's centre of mass.
  const vec3 arm = turn * (spot.point + seat.anchor) - seat.rotation * seat.anchor;
  const vec3 centre_velocity = seat.velocity - glm::cross(seat.spin, seat.rotation * seat.anchor);
  born.position = vec3(seat.place - origin_) + arm - centre_velocity * born.age + salvo.normal * born.size;
  born.velocity = turn * own + (seat.velocity + glm::cross(seat.spin, arm) + salvo.inherited) * def.inherit;
  if (planar_) {
    born.position.z = static_cast<float>(seat.place.z - origin_.z);
    born.velocity.z = 0;
  }
  return born;
}

}  // namespace mulli
