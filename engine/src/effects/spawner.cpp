#include "effects/spawner.hpp"

#include "effects/timing.hpp"

namespace mulli {
namespace {

/// The origin is moved when particles spawn farther from it than this, to keep float precision, m.
constexpr double kMaxOriginDistance = 32;
constexpr double kMaxPerEvent = 1e9;
constexpr double kMaxTally = 1e15;

std::uint64_t count_at(double tally) { return static_cast<std::uint64_t>(std::llround(tally)); }

}  // namespace

void Spawner::add(SpawnBatch batch, std::uint64_t due) {
  if (due == 0) return;
  batch.due_before = std::exchange(due_, due_ + due);
  batches_.push_back(batch);
}

void Spawner::add_evenly(SpawnBatch batch, double from, double to, double oldest, double youngest) {
  batch.first = count_at(from);
  if (count_at(to) <= batch.first) return;
  batch.spacing = (oldest - youngest) / (to - from);
  batch.oldest = oldest - (static_cast<double>(batch.first) + 0.5 - from) * batch.spacing;
  add(batch, count_at(to) - batch.first);
}

void Spawner::add_tallied(const SpawnBatch& batch, double rise, double oldest, double youngest) {
  const double to = def_->tally + std::min(rise, kMaxPerEvent);
  add_evenly(batch, def_->tally, to, oldest, youngest);
  def_->tally = to < kMaxTally ? to : 0;
}

void Spawner::plan_by_clock(const SpawnContext& context) {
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
    return add_evenly({.frame = context.frame}, tally(from), tally(to), now - from, now - to);
  }
  const bool once = def.when == EmitterTrigger::Burst;
  const double period = once ? kEndless : def.period;
  const std::uint64_t last = pulses_before(once ? now : to, def.start, period);
  for (std::uint64_t pulse = pulses_before(def.clock, def.start, period); pulse < last; ++pulse) {
    const double instant = def.start + static_cast<double>(pulse) * def.period;
    add({.first = pulse * def.count, .oldest = now - instant, .frame = context.frame}, def.count);
  }
}

void Spawner::plan_impacts(const SpawnContext& context) {
  const EmitterDef& def = *def_;
  const auto watched = [&](BodyId id) {
    return def.body ? id == def.body : (context.bodies[id.index].groups & def.impact_groups) != 0;
  };
  for (const HitEvent& hit : context.hits) {
    if (hit.impulse < def.least_impulse || !(watched(hit.a) || watched(hit.b))) continue;
    const Body& a = context.bodies[hit.a.index];
    const Body& b = context.bodies[hit.b.index];
    const bool of_a = watched(hit.a) && (!watched(hit.b) || a.inverse_mass > b.inverse_mass);
    const Body& body = of_a ? a : b;
    add_tallied({.frame = {hit.point, context.frame.rotation},
                 .inherited = body.velocity_at(hit.point - body.position),
                 .normal = of_a ? -hit.normal : hit.normal},
                double{def.rate} * hit.impulse, dt_, 0);
  }
}

void Spawner::plan_sub_emitter(const SpawnContext& context) {
  for (const EffectEvent& event : context.parent_events) {
    if (event.kind != def_->when) continue;
    add_tallied({.frame = {event.position}, .inherited = event.velocity, .normal = event.normal}, def_->count,
                event.age, event.age);
  }
}

void Spawner::plan(Emitter& emitter, const SpawnContext& context, std::uint32_t room) {
  EmitterDef& def = *(def_ = &emitter.def);
  dt_ = context.dt;
  planar_ = context.planar;
  batches_.clear();
  due_ = count_ = 0;
  const dvec3& here = context.frame.position;
  const dvec3 before = std::exchange(emitter.last_position, here).value_or(here - dvec3(context.frame.velocity) * dt_);
  if (!def.enabled) return;

  const double since = def.clock + dt_ / 2 - def.start;
  if (def.when <= EmitterTrigger::Pulses) {
    plan_by_clock(context);
  } else if (since >= 0 && since < def.duration) {
    if (def.when == EmitterTrigger::Distance) {
      EffectFrame frame = context.frame;
      frame.velocity = (here - before) / dt_;
      add_tallied({.frame = frame}, def.rate * glm::distance(here, before), dt_, 0);
    } else {
      def.when == EmitterTrigger::Impact ? plan_impacts(context) : plan_sub_emitter(context);
    }
  }
  def.clock += dt_;
  count_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(due_, room));
  if (count_ == 0) return;

  const dvec3& position = batches_.front().frame.position;
  if (emitter.particles.count() == 0 || glm::distance(position, emitter.origin) > kMaxOriginDistance)
    emitter.move_origin(position);
  origin_ = emitter.origin;
  surface_ = emitter.surface.get();
  region_ = Region(def.zone, context.frame);
  if (def.velocity_zone) velocity_region_ = Region(*def.velocity_zone, context.frame);
  axes_ = axes_about(def.direction);
  cap_depth_ = 2 * square(static_cast<float>(cos_sin(def.spread / 2).y));
}

mat3 Spawner::axes_about(const vec3& axis) const {
  const vec3 unit = normalize_or(planar_ ? vec3(vec2(axis), 0) : axis, vec3(0, 1, 0));
  const vec3 side = planar_ ? vec3(-unit.y, unit.x, 0) : perpendicular(unit);
  return {unit, side, glm::cross(unit, side)};
}

// The area of a spherical cap is proportional to its depth 1 − cos θ, so a uniform depth fills the cone uniformly. Then
// sin θ = √(depth·(2 − depth)). `first` and `second` are random numbers from 0 to 1.
vec3 Spawner::in_cone(const mat3& axes, float first, float second) const {
  if (planar_) return axes * vec3(cos_sin((2 * first - 1) * def_->spread), 0);
  const float depth = first * cap_depth_;
  return axes * vec3(1 - depth, vec2(cos_sin(2 * kPi * second)) * std::sqrt(std::max(depth * (2 - depth), 0.0F)));
}

vec3 Spawner::aim_at(const SurfacePoint& sampled) const {
  if (def_->aim == EmitterAim::Outward) return sampled.normal;
  const vec3 axis = region_.pose.rotation * vec3(0, 1, 0);
  return normalize_or(glm::cross(axis, sampled.point - region_.pose.position), glm::cross(axis, sampled.normal));
}

SpawnedParticle Spawner::particle_at(std::uint32_t n) const {
  const EmitterDef& def = *def_;
  const std::uint64_t due_index = due_ == count_ ? n : n * (due_ / count_) + n * (due_ % count_) / count_;
  const SpawnBatch& batch = *std::prev(std::ranges::upper_bound(batches_, due_index, {}, &SpawnBatch::due_before));
  const std::uint64_t rank = due_index - batch.due_before;
  Rng rng(def.seed, batch.first + rank);
  const float first = rng.unit();
  const float second = rng.unit();
  const float speed = rng.within(def.speed);
  SpawnedParticle particle{
      .age = static_cast<float>(std::clamp(batch.oldest - static_cast<double>(rank) * batch.spacing, 0.0, dt_)),
      .life = rng.within(def.life),
      .size = rng.within(def.size),
      .mass = rng.within(def.mass),
      .spin = rng.within(def.spin),
      .shade = rng.unit()};
  if (def.one_color) particle.shade = Rng(~def.seed, batch.first).unit();

  const bool aimed = def.aim != EmitterAim::Direction;
  SurfacePoint sampled =
      region_.is_point() && !aimed ? SurfacePoint{region_.pose.position} : region_.sample(rng, surface_);
  if (region_.form == Region::Form::Body) sampled.point += sampled.normal * particle.size;
  const EffectFrame& frame = batch.frame;
  const quat turn = frame.spin == vec3(0) ? frame.rotation : rotation_by(frame.spin * -particle.age) * frame.rotation;
  if (def.aim == EmitterAim::Outward && batch.normal != vec3(0)) sampled.normal = glm::conjugate(turn) * batch.normal;
  const vec3 own = def.velocity_zone ? velocity_region_.sample(rng, surface_).point
                                     : in_cone(aimed ? axes_about(aim_at(sampled)) : axes_, first, second) * speed;
  // The frame is wound back to the instant of the spawn, rotating about the body's centre of mass.
  const vec3 arm = turn * (sampled.point + frame.anchor) - frame.rotation * frame.anchor;
  const vec3 centre_velocity = frame.velocity - glm::cross(frame.spin, frame.rotation * frame.anchor);
  particle.position =
      vec3(frame.position - origin_) + arm - centre_velocity * particle.age + batch.normal * particle.size;
  particle.velocity = turn * own + (frame.velocity + glm::cross(frame.spin, arm) + batch.inherited) * def.inherit;
  if (planar_) {
    particle.position.z = static_cast<float>(frame.position.z - origin_.z);
    particle.velocity.z = 0;
  }
  return particle;
}

}  // namespace mulli
