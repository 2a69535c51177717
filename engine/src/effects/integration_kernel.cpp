// Integrates effect particles, exactly for a constant acceleration and linear drag, and bounces them off bodies.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "effects/integration_kernel.cpp"
#include <hwy/foreach_target.h>

#include "effects/fields/zones-inl.hpp"
#include "effects/integration_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// After its first bounce in a step and this many more, a particle stays at the hit point until the next step.
constexpr int kMaxRebounds = 3;

using Store = EffectStore;

/// The closed form of motion under linear drag. With a = g − drag·v at the start, after a time t the velocity has
/// gained a·first and the position v·t + a·second.
struct DragIntegrals {
  Wide first;   ///< (1 − e^(−drag·t))/drag, s
  Wide second;  ///< (t − first)/drag, s²
};

/// Halves the time until the Taylor series is accurate, then doubles it with first(2t) = first·(2 − drag·first) and
/// second(2t) = first² + 2·second. Each lane has its own count, so its result does not depend on the other lanes.
HWY_INLINE DragIntegrals drag_integrals(Wide time, Wide drag) {
  Wide doublings = 0.0F;
  for (Mask longer = time * drag > 0.125F; any(longer); longer = time * drag > 0.125F) {
    time = select(longer, time * 0.5F, time);
    doublings += select(longer, 1.0F, 0.0F);
  }
  const Wide x = time * drag;
  const Wide series = 0.5F - x * (1.0F / 6 - x * (1.0F / 24 - x * (1.0F / 120 - x * (1.0F / 720))));
  DragIntegrals integrals{time * (1.0F - x * series), time * time * series};
  for (; any(doublings > 0.0F); doublings -= 1.0F) {
    const Mask again = doublings > 0.0F;
    integrals = {select(again, integrals.first * (2.0F - integrals.first * drag), integrals.first),
                 select(again, integrals.first * integrals.first + integrals.second * 2.0F, integrals.second)};
  }
  return integrals;
}

/// A particle's motion over what remains of the step.
struct Path {
  Wide3 start, start_velocity;
  Wide3 end, end_velocity;
  Wide time;  ///< s
};

/// The plane that each lane hits; see SweepHit. `speed` is its velocity along the normal, m/s.
struct Plane {
  Wide3 normal;
  Wide start_height, end_height, speed;
  Wide3 velocity;
};

HWY_INLINE Wide l1_norm(const Wide3& v) { return abs(v.x) + abs(v.y) + abs(v.z); }

/// Applies Coulomb friction, which removes up to `max_change` (m/s) of the slip. The end position is corrected by the
/// distance that the removed slip would have covered in `time` (s).
HWY_NOINLINE void apply_friction(Path& path, const Plane& plane, Mask hit, Wide max_change, Wide time) {
  const Wide3 relative = path.end_velocity - plane.velocity;
  const Wide3 slip = relative - plane.normal * dot(relative, plane.normal);
  const Wide3 lost = slip * length_clamp_factor(max(max_change, 0.0F), dot(slip, slip));
  path.end = select(hit, path.end - lost * time, path.end);
  path.end_velocity = select(hit, path.end_velocity - lost, path.end_velocity);
}

/// Bounces a path off a plane. The normal acceleration is taken as constant, which gives the speed and time of impact
/// in closed form. A particle that would land again within the step comes to rest.
HWY_INLINE void bounce(Path& path, const Plane& plane, Mask hit, const EmitterDef& def) {
  const Wide before = dot(path.start_velocity, plane.normal) - plane.speed;
  const Wide after = dot(path.end_velocity, plane.normal) - plane.speed;
  const Wide acceleration = (after - before) / max(path.time, 1e-9F);
  const Wide height = max(plane.start_height, 0.0F);
  const Wide impact = sqrt(max(before * before - acceleration * (height + height), 0.0F));
  const Wide left = max(path.time - (height + height) / max(impact - before, 1e-9F), 0.0F);
  // A particle that starts in overlap and is already separating is only pushed out.
  const Mask leaving = both(after > 0.0F, before > 0.0F);
  const Wide speed = impact * def.restitution + acceleration * left;
  const Wide rise = (speed - acceleration * left * 0.5F) * left;
  const Wide lift = select(leaving, 0.0F, max(rise, 0.0F)) - plane.end_height;
  const Wide normal_change = select(leaving, 0.0F, select(rise < 0.0F, 0.0F, speed) - after);
  path.end = select(hit, path.end + plane.normal * lift, path.end);
  path.end_velocity = select(hit, path.end_velocity + plane.normal * normal_change, path.end_velocity);
  if (def.friction == 0) return;
  Path slowed = path;  // a copy, so that the path itself can stay in registers
  apply_friction(slowed, Plane(plane), hit, normal_change * def.friction, select(rise < 0.0F, left * 0.5F, left));
  path = slowed;
}

/// Sweeps each lane against the bodies, in scalar code. `hit` selects the lanes, and returns those that hit.
HWY_INLINE Plane sweep_lanes(const Path& path, Wide size, const Obstacles& obstacles, Obstacles::Scratch& scratch,
                             Mask& hit, Wide& fraction) {
  const std::array<Lanes, 9> in{spill(path.start.x), spill(path.start.y), spill(path.start.z),
                                spill(path.end.x),   spill(path.end.y),   spill(path.end.z),
                                spill(size),         spill(path.time),    spill(select(hit, 1.0F, 0.0F))};
  std::array<Lanes, 9> out{};
  for (std::uint32_t i = 0; i < kLanes; ++i) {
    if (in[8][i] == 0) continue;
    const auto found =
        obstacles.sweep({in[0][i], in[1][i], in[2][i]}, {in[3][i], in[4][i], in[5][i]}, in[6][i], in[7][i], scratch);
    if (!found) continue;
    const std::array<float, 9> values{found->normal.x,     found->normal.y,   found->normal.z,
                                      found->velocity.x,   found->velocity.y, found->velocity.z,
                                      found->start_height, found->end_height, found->fraction};
    for (std::size_t k = 0; k < values.size(); ++k) out[k][i] = values[k];
  }
  const Wide3 normal{load(out[0].data()), load(out[1].data()), load(out[2].data())};
  const Wide3 velocity{load(out[3].data()), load(out[4].data()), load(out[5].data())};
  const Plane plane{normal, load(out[6].data()), load(out[7].data()), dot(velocity, normal), velocity};
  hit = plane.end_height < 0.0F;
  fraction = load(out[8].data());
  return plane;
}

/// The general case: sweeps and bounces the selected lanes repeatedly, and returns the path with its new end.
HWY_NOINLINE Path bounce_by_sweeps(Path path, Wide size, Mask hit, const EffectContext& context,
                                   Obstacles::Scratch& scratch) {
  for (int bounces = 0; any(hit); ++bounces) {
    Wide fraction;
    const Plane plane = sweep_lanes(path, size, context.obstacles, scratch, hit, fraction);
    const Wide3 hit_point = path.start + (path.end - path.start) * fraction;
    bounce(path, plane, hit, context.def);
    if (bounces == kMaxRebounds) {
      path.end = select(hit, hit_point, path.end);
      break;
    }
    path = {hit_point, path.end_velocity, path.end, path.end_velocity, path.time * (1.0F - fraction)};
  }
  return path;
}

HWY_INLINE Mask near_box(const Aabb& box, const Wide3& point, Wide reach) {
  const Wide3 below = splat(box.lower) - point;
  const Wide3 above = point - splat(box.upper);
  return max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z)) < reach;
}

/// Bounces a path off the obstacles. A particle that can reach only the face of one slab is handled in SIMD. Any other
/// near a body takes the scalar sweep, as do the lanes already set in `needs_sweep`.
HWY_INLINE void bounce_off_bodies(Path& path, Wide size, Wide fall, Mask needs_sweep, const EffectContext& context,
                                  Obstacles::Scratch& scratch) {
  const Wide reach = l1_norm(path.end - path.start) + size + fall;
  for (const Aabb& box : context.obstacles.cluster_bounds())
    needs_sweep = hn::Or(needs_sweep, near_box(box, path.start, reach));
  Mask seen = needs_sweep;
  const Wide3 free_end = path.end;
  const Wide3 free_velocity = path.end_velocity;
  for (const Slab& slab : context.obstacles.slabs()) {
    const Wide3 normal = splat(slab.axes[1]);
    const Wide height = dot(path.start, normal) - (slab.centre.y + slab.half.y);
    if (!any(height < reach)) continue;
    const Wide aside = max(abs(dot(path.start, splat(slab.axes[0])) - slab.centre.x) - slab.half.x,
                           abs(dot(path.start, splat(slab.axes[2])) - slab.centre.z) - slab.half.z);
    const Mask near = max(max(height, -2 * slab.half.y - height), aside) < reach;
    const Mask simple = hn::AndNot(seen, both(aside<-reach, height> 0.0F));
    needs_sweep = hn::Or(needs_sweep, hn::AndNot(simple, near));
    seen = hn::Or(seen, near);
    const Wide end_height = height - size + dot(free_end - path.start, normal);
    const Mask hit = both(simple, end_height < 0.0F);
    if (any(hit)) bounce(path, {normal, height - size, end_height, 0.0F, zero3()}, hit, context.def);
  }
  if (!any(needs_sweep)) return;
  const Path swept_path = bounce_by_sweeps({path.start, path.start_velocity, free_end, free_velocity, path.time}, size,
                                           needs_sweep, context, scratch);
  path.end = select(needs_sweep, swept_path.end, path.end);
  path.end_velocity = select(needs_sweep, swept_path.end_velocity, path.end_velocity);
}

struct WideExtent {
  Wide3 lower, upper;
  Wide speed, size;

  HWY_INLINE void include(const Wide3& p, const Wide3& velocity, Wide radius) {
    lower = {min(lower.x, p.x), min(lower.y, p.y), min(lower.z, p.z)};
    upper = {max(upper.x, p.x), max(upper.y, p.y), max(upper.z, p.z)};
    speed = max(speed, l1_norm(velocity));
    size = max(size, radius);
  }
};

HWY_INLINE float max_lane(Wide x) { return hn::GetLane(hn::MaxOfLanes(Tag(), x.raw)); }
HWY_INLINE vec3 max_lane(const Wide3& v) { return {max_lane(v.x), max_lane(v.y), max_lane(v.z)}; }

/// Integrates a path under force fields, where each lane has its own drag and speed limit.
HWY_NOINLINE Path path_under_fields(Path path, const EffectContext& context, const FieldSums& sums, std::uint32_t i) {
  const Wide drag = load(&sums.drag[i]) + context.def.drag;
  const Wide3 from_fields{load(&sums.acceleration[0][i]), load(&sums.acceleration[1][i]),
                          load(&sums.acceleration[2][i])};
  const Wide3 acceleration = splat(context.gravity) + from_fields - path.start_velocity * drag;
  const DragIntegrals integrals = drag_integrals(path.time, drag);
  const Wide3 travel = path.start_velocity * path.time + acceleration * integrals.second;
  const Wide3 velocity = path.start_velocity + acceleration * integrals.first;
  const Wide limit = load(&sums.limit[i]);
  path.end = path.start + travel * length_clamp_factor(limit * path.time, dot(travel, travel));
  path.end_velocity = velocity * length_clamp_factor(limit, dot(velocity, velocity));
  return path;
}

/// The SIMD form of Region::hit_by_segment, over all the kill zones.
HWY_NOINLINE Mask in_kill_zone(const Wide3& start, const Wide3& end, std::span<const Region> zones) {
  Mask dead = hn::FirstN(Tag(), 0);
  for (const Region& zone : zones) {
    const Wide3 from = to_region_frame(zone, start);
    const Wide3 to = to_region_frame(zone, end);
    dead = hn::Or(dead, hn::Not(outside_measure(zone, to) > 0.0F));
    const Mask crosses = hn::Xor(from.y < 0.0F, to.y < 0.0F);
    if (!any(crosses)) continue;
    Wide3 middle = from + (to - from) * (from.y / select(crosses, from.y - to.y, 1.0F));
    middle.y = 0.0F;
    dead = hn::Or(dead, hn::AndNot(outside_measure(zone, middle) > 0.0F, crosses));
  }
  return dead;
}

/// Applies the other results of a move: hit events, stains and deaths. The lanes must already be stored.
HWY_NOINLINE void apply_hits_and_kill_zones(const Path& path, const Wide3& free_end, std::uint32_t i,
                                            const EffectContext& context, EffectChunk& chunk,
                                            Obstacles::Scratch& scratch) {
  const Wide deflection = l1_norm(path.end - free_end);
  if ((context.report_hits || context.def.on_hit != EffectHit::Bounce) && any(deflection > 0.0F)) {
    const std::array<Lanes, 7> in{spill(path.start.x), spill(path.start.y), spill(path.start.z), spill(free_end.x),
                                  spill(free_end.y),   spill(free_end.z),   spill(deflection)};
    for (std::uint32_t k = 0; k < std::min(kLanes, chunk.begin + chunk.count - i); ++k) {
      if (in[6][k] > 0)
        record_hit(context, i + k, {in[0][k], in[1][k], in[2][k]}, {in[3][k], in[4][k], in[5][k]}, chunk, scratch);
    }
  }
  if (context.kill_zones.empty()) return;
  float* life = context.store.data(Store::kLife) + i;
  const Wide age = load(context.store.data(Store::kAge) + i);
  store(select(in_kill_zone(path.start, path.end, context.kill_zones), min(age, load(life)), load(life)), life);
}

/// Removes the dead particles by swapping with the last. It works backward, so that the last is always alive.
void remove_dead(const EffectContext& context, std::span<const std::uint32_t> sets, EffectChunk& chunk) {
  std::array<float*, Store::kMaxColumns> column;
  const int columns = context.store.layout().columns;
  for (int k = 0; k < columns; ++k) column[k] = context.store.data(k);
  const std::uint32_t end = chunk.begin + chunk.count;
  for (auto first = sets.rbegin(); first != sets.rend(); ++first) {
    for (std::uint32_t i = std::min(*first + kLanes, end); i-- > *first;) {
      if (column[Store::kAge][i] < column[Store::kLife][i]) continue;
      if (context.report_deaths) record_death(context, i, chunk);
      const std::uint32_t last = chunk.begin + --chunk.count;
      for (int k = 0; k < columns; ++k) column[k][i] = column[k][last];
    }
  }
}

/// `kSimple` compiles out fields, kill zones and hit events, which keeps the common loop small.
template <bool kSimple>
HWY_NOINLINE void integrate_lanes(const EffectContext& context, const FieldSums* sums, EffectChunk& chunk,
                                  Obstacles::Scratch& scratch) {
  std::array<float*, Store::kBaseColumns> column;
  for (int k = 0; k < Store::kBaseColumns; ++k) column[k] = context.store.data(k);
  const bool has_fields = !kSimple && sums != nullptr;
  const bool no_obstacles = has_fields
                                ? !context.def.collide
                                : context.obstacles.slabs().empty() && context.obstacles.cluster_bounds().empty();
  const float fall = glm::length(context.gravity) * context.dt * context.dt;
  const float drag = context.def.drag;
  DragIntegrals integrals = drag_integrals(context.dt, drag);
  WideExtent extent{splat(vec3(kUnlimited)), splat(vec3(-kUnlimited)), 0.0F, 0.0F};
  std::array<std::uint32_t, kEffectChunk / kLanes> with_dead;
  std::uint32_t sets_with_dead = 0;
  for (std::uint32_t i = chunk.begin, end = i + chunk.count; i < end; i += kLanes) {
    const auto get = [&](int k) HWY_ATTR { return load(column[k] + i); };
    const Wide3 position{get(Store::kX), get(Store::kY), get(Store::kZ)};
    const Wide3 velocity{get(Store::kVx), get(Store::kVy), get(Store::kVz)};
    const Wide age = context.newborn ? get(Store::kAge) : get(Store::kAge) + context.dt;
    const Wide time = context.newborn ? age : context.dt;
    Path path{position, velocity, position, velocity, time};
    Mask deflected = hn::FirstN(Tag(), 0);
    if (has_fields) {
      path = path_under_fields(path, context, *sums, i - chunk.begin);
      deflected = l1_norm(path.end - position) > context.margin;
    } else {
      if (context.newborn) integrals = drag_integrals(time, drag);
      const Wide3 acceleration = splat(context.gravity) - velocity * drag;
      path.end = position + (velocity * time + acceleration * integrals.second);
      path.end_velocity = velocity + acceleration * integrals.first;
    }
    const Wide3 free_end = path.end;
    if (!no_obstacles) bounce_off_bodies(path, get(Store::kSize), fall, deflected, context, scratch);
    extent.include(path.end, path.end_velocity, get(Store::kSize));

    const auto put = [&](int k, Wide value) HWY_ATTR { store(value, column[k] + i); };
    put(Store::kX, path.end.x);
    put(Store::kY, path.end.y);
    put(Store::kZ, path.end.z);
    put(Store::kVx, path.end_velocity.x);
    put(Store::kVy, path.end_velocity.y);
    put(Store::kVz, path.end_velocity.z);
    put(Store::kAge, age);
    if (!kSimple) apply_hits_and_kill_zones(path, free_end, i, context, chunk, scratch);
    with_dead[sets_with_dead] = i;
    sets_with_dead += hn::AllTrue(Tag(), age < get(Store::kLife)) ? 0 : 1;
  }
  chunk.extent = {
      {-max_lane(extent.lower * -1.0F), max_lane(extent.upper)}, max_lane(extent.speed), max_lane(extent.size)};
  remove_dead(context, std::span(with_dead).first(sets_with_dead), chunk);
}

void integrate(const EffectContext& context, const FieldSums* sums, EffectChunk& chunk, Obstacles::Scratch& scratch) {
  chunk.events.clear();
  chunk.stains.clear();
  // This reserves for the worst case, which is cheap because untouched pages are never committed.
  if (context.report_deaths || context.report_hits) chunk.events.reserve(2 * kEffectChunk);
  if (context.def.on_hit == EffectHit::Stick) chunk.stains.reserve(kEffectChunk);
  const bool plain =
      sums == nullptr && context.kill_zones.empty() && !context.report_hits && context.def.on_hit == EffectHit::Bounce;
  plain ? integrate_lanes<true>(context, sums, chunk, scratch) : integrate_lanes<false>(context, sums, chunk, scratch);
}

}  // namespace
}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(integrate);

EffectKernel choose_effect_kernel(SimdTargets targets) { return MULLI_DISPATCH(integrate, targets); }

}  // namespace mulli
#endif
