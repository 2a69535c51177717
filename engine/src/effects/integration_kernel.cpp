// The flight of effect particles: one step that is exact for a steady push and linear drag, and the bounce off bodies.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "effects/integration_kernel.cpp"
#include <hwy/foreach_target.h>

#include "effects/fields/zones-inl.hpp"
#include "effects/integration_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// After this many bounces in one step, a particle waits where it is for the next.
constexpr int kMostBounces = 3;

using Store = EffectStore;

/// With a = g − drag·v at the start, a time t later the velocity has gained a·first and the position v·t + a·second.
struct Gains {
  Wide first;   ///< (1 − e^(−drag·t))/drag, s
  Wide second;  ///< (t − first)/drag, s²
};

/// By the series for a short enough time, and then by doubling it. Each lane halves as often as it needs to itself.
HWY_INLINE Gains gains_over(Wide time, Wide drag) {
  Wide doublings = 0.0F;
  for (Mask longer = time * drag > 0.125F; any(longer); longer = time * drag > 0.125F) {
    time = select(longer, time * 0.5F, time);
    doublings += select(longer, 1.0F, 0.0F);
  }
  const Wide x = time * drag;
  const Wide series = 0.5F - x * (1.0F / 6 - x * (1.0F / 24 - x * (1.0F / 120 - x * (1.0F / 720))));
  Gains gains{time * (1.0F - x * series), time * time * series};
  for (; any(doublings > 0.0F); doublings -= 1.0F) {
    const Mask again = doublings > 0.0F;
    gains = {select(again, gains.first * (2.0F - gains.first * drag), gains.first),
             select(again, gains.first * gains.first + gains.second * 2.0F, gains.second)};
  }
  return gains;
}

/// The rest of a step.
struct Path {
  Wide3 start, start_velocity;
  Wide3 end, end_velocity;
  Wide time;  ///< s
};

/// The plane that each lane hits, as in Strike.
struct Plane {
  Wide3 normal;
  Wide start_height, end_height, speed;
  Wide3 velocity;
};

HWY_INLINE Wide taxicab(const Wide3& v) { return abs(v.x) + abs(v.y) + abs(v.z); }

/// Coulomb's friction for a kick along the normal. The slip that it takes away would have acted for `time`.
HWY_NOINLINE void rub(Path& path, const Plane& plane, Mask hit, Wide grip, Wide time) {
  const Wide3 relative = path.end_velocity - plane.velocity;
  const Wide3 slip = relative - plane.normal * dot(relative, plane.normal);
  const Wide3 lost = slip * shrink_to(max(grip, 0.0F), dot(slip, slip));
  path.end = select(hit, path.end - lost * time, path.end);
  path.end_velocity = select(hit, path.end_velocity - lost, path.end_velocity);
}

/// The acceleration along the normal is taken as constant, which gives the speed and instant of the impact exactly.
/// What would land again within the step comes to rest.
HWY_INLINE void bounce(Path& path, const Plane& plane, Mask hit, const EmitterDef& def) {
  const Wide before = dot(path.start_velocity, plane.normal) - plane.speed;
  const Wide after = dot(path.end_velocity, plane.normal) - plane.speed;
  const Wide acceleration = (after - before) / max(path.time, 1e-9F);
  const Wide height = max(plane.start_height, 0.0F);
  const Wide impact = sqrt(max(before * before - acceleration * (height + height), 0.0F));
  const Wide left = max(path.time - (height + height) / max(impact - before, 1e-9F), 0.0F);
  // One that starts in overlap and is already leaving is only lifted out.
  const Mask leaving = both(after > 0.0F, before > 0.0F);
  const Wide speed = impact * def.restitution + acceleration * left;
  const Wide rise = (speed - acceleration * left * 0.5F) * left;
  const Wide lift = select(leaving, 0.0F, max(rise, 0.0F)) - plane.end_height;
  const Wide kick = select(leaving, 0.0F, select(rise < 0.0F, 0.0F, speed) - after);
  path.end = select(hit, path.end + plane.normal * lift, path.end);
  path.end_velocity = select(hit, path.end_velocity + plane.normal * kick, path.end_velocity);
  if (def.friction == 0) return;
  Path rubbed = path;  // a copy, so that the path itself can stay in registers
  rub(rubbed, Plane(plane), hit, kick * def.friction, select(rise < 0.0F, left * 0.5F, left));
  path = rubbed;
}

/// Looks for the strikes lane by lane. `hit` comes in as the lanes to look at.
HWY_INLINE Plane find_strikes(const Path& path, Wide size, const Obstacles& obstacles, Obstacles::Scratch& scratch,
                              Mask& hit, Wide& fraction) {
  const std::array<Lanes, 9> in{spill(path.start.x), spill(path.start.y), spill(path.start.z),
                                spill(path.end.x),   spill(path.end.y),   spill(path.end.z),
                                spill(size),         spill(path.time),    spill(select(hit, 1.0F, 0.0F))};
  std::array<Lanes, 9> out{};
  for (std::uint32_t i = 0; i < kLanes; ++i) {
    if (in[8][i] == 0) continue;
    const auto strike =
        obstacles.strike({in[0][i], in[1][i], in[2][i]}, {in[3][i], in[4][i], in[5][i]}, in[6][i], in[7][i], scratch);
    if (!strike) continue;
    const std::array<float, 9> values{strike->normal.x,     strike->normal.y,   strike->normal.z,
                                      strike->velocity.x,   strike->velocity.y, strike->velocity.z,
                                      strike->start_height, strike->end_height, strike->fraction};
    for (std::size_t k = 0; k < values.size(); ++k) out[k][i] = values[k];
  }
  const Wide3 normal{load(out[0].data()), load(out[1].data()), load(out[2].data())};
  const Wide3 velocity{load(out[3].data()), load(out[4].data()), load(out[5].data())};
  const Plane plane{normal, load(out[6].data()), load(out[7].data()), dot(velocity, normal), velocity};
  hit = plane.end_height < 0.0F;
  fraction = load(out[8].data());
  return plane;
}

/// Follows the chosen lanes from one body to the next, and gives the path's new end.
HWY_NOINLINE Path bounce_off_anything(Path path, Wide size, Mask hit, const EffectFlight& flight,
                                      Obstacles::Scratch& scratch) {
  for (int bounces = 0; any(hit); ++bounces) {
    Wide fraction;
    const Plane plane = find_strikes(path, size, flight.obstacles, scratch, hit, fraction);
    const Wide3 touch = path.start + (path.end - path.start) * fraction;
    bounce(path, plane, hit, flight.def);
    if (bounces == kMostBounces) {
      path.end = select(hit, touch, path.end);
      break;
    }
    path = {touch, path.end_velocity, path.end, path.end_velocity, path.time * (1.0F - fraction)};
  }
  return path;
}

HWY_INLINE Mask near_zone(const Aabb& zone, const Wide3& point, Wide reach) {
  const Wide3 below = splat(zone.lower) - point;
  const Wide3 above = point - splat(zone.upper);
  return max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z)) < reach;
}

/// A particle that can reach nothing but the face of one slab bounces in its lane; any other near a body is followed,
/// as are those that `follow` names from the start.
HWY_INLINE void bounce_off_bodies(Path& path, Wide size, Wide fall, Mask follow, const EffectFlight& flight,
                                  Obstacles::Scratch& scratch) {
  const Wide reach = taxicab(path.end - path.start) + size + fall;
  for (const Aabb& zone : flight.obstacles.zones()) follow = hn::Or(follow, near_zone(zone, path.start, reach));
  Mask seen = follow;
  const Wide3 free_end = path.end;
  const Wide3 free_velocity = path.end_velocity;
  for (const Slab& slab : flight.obstacles.slabs()) {
    const Wide3 normal = splat(slab.axes[1]);
    const Wide height = dot(path.start, normal) - (slab.centre.y + slab.half.y);
    if (!any(height < reach)) continue;
    const Wide aside = max(abs(dot(path.start, splat(slab.axes[0])) - slab.centre.x) - slab.half.x,
                           abs(dot(path.start, splat(slab.axes[2])) - slab.centre.z) - slab.half.z);
    const Mask near = max(max(height, -2 * slab.half.y - height), aside) < reach;
    const Mask simple = hn::AndNot(seen, both(aside<-reach, height> 0.0F));
    follow = hn::Or(follow, hn::AndNot(simple, near));
    seen = hn::Or(seen, near);
    const Wide end_height = height - size + dot(free_end - path.start, normal);
    const Mask hit = both(simple, end_height < 0.0F);
    if (any(hit)) bounce(path, {normal, height - size, end_height, 0.0F, zero3()}, hit, flight.def);
  }
  if (!any(follow)) return;
  const Path followed = bounce_off_anything({path.start, path.start_velocity, free_end, free_velocity, path.time}, size,
                                            follow, flight, scratch);
  path.end = select(follow, followed.end, path.end);
  path.end_velocity = select(follow, followed.end_velocity, path.end_velocity);
}

struct WideExtent {
  Wide3 lower, upper;
  Wide speed, size;

  HWY_INLINE void include(const Wide3& p, const Wide3& velocity, Wide radius) {
    lower = {min(lower.x, p.x), min(lower.y, p.y), min(lower.z, p.z)};
    upper = {max(upper.x, p.x), max(upper.y, p.y), max(upper.z, p.z)};
    speed = max(speed, taxicab(velocity));
    size = max(size, radius);
  }
};

HWY_INLINE float greatest(Wide x) { return hn::GetLane(hn::MaxOfLanes(Tag(), x.raw)); }
HWY_INLINE vec3 greatest(const Wide3& v) { return {greatest(v.x), greatest(v.y), greatest(v.z)}; }

/// Under fields, each lane has a drag and a speed limit of its own.
HWY_NOINLINE Path pulled_path(Path path, const EffectFlight& flight, const Pull& pull, std::uint32_t i) {
  const Wide drag = load(&pull.drag[i]) + flight.def.drag;
  const Wide3 push{load(&pull.push[0][i]), load(&pull.push[1][i]), load(&pull.push[2][i])};
  const Wide3 acceleration = splat(flight.gravity) + push - path.start_velocity * drag;
  const Gains gains = gains_over(path.time, drag);
  const Wide3 travel = path.start_velocity * path.time + acceleration * gains.second;
  const Wide3 velocity = path.start_velocity + acceleration * gains.first;
  const Wide limit = load(&pull.limit[i]);
  path.end = path.start + travel * shrink_to(limit * path.time, dot(travel, travel));
  path.end_velocity = velocity * shrink_to(limit, dot(velocity, velocity));
  return path;
}

/// Region::catches in lanes.
HWY_NOINLINE Mask killed(const Wide3& start, const Wide3& end, std::span<const Region> zones) {
  Mask dead = hn::FirstN(Tag(), 0);
  for (const Region& zone : zones) {
    const Wide3 from = in_axes_of(zone, start);
    const Wide3 to = in_axes_of(zone, end);
    dead = hn::Or(dead, hn::Not(beyond(zone, to) > 0.0F));
    const Mask crosses = hn::Xor(from.y < 0.0F, to.y < 0.0F);
    if (!any(crosses)) continue;
    Wide3 middle = from + (to - from) * (from.y / select(crosses, from.y - to.y, 1.0F));
    middle.y = 0.0F;
    dead = hn::Or(dead, hn::AndNot(beyond(zone, middle) > 0.0F, crosses));
  }
  return dead;
}

/// What hits and zones do besides a bounce, for lanes that have been stored.
HWY_NOINLINE void meet_fate(const Path& path, const Wide3& free_end, std::uint32_t i, const EffectFlight& flight,
                            EffectChunk& chunk, Obstacles::Scratch& scratch) {
  const Wide turned = taxicab(path.end - free_end);
  if ((flight.report_hits || flight.def.on_hit != EffectHit::Bounce) && any(turned > 0.0F)) {
    const std::array<Lanes, 7> in{spill(path.start.x), spill(path.start.y), spill(path.start.z), spill(free_end.x),
                                  spill(free_end.y),   spill(free_end.z),   spill(turned)};
    for (std::uint32_t k = 0; k < std::min(kLanes, chunk.begin + chunk.count - i); ++k) {
      if (in[6][k] > 0)
        note_hit(flight, i + k, {in[0][k], in[1][k], in[2][k]}, {in[3][k], in[4][k], in[5][k]}, chunk, scratch);
    }
  }
  if (flight.kill_zones.empty()) return;
  float* life = flight.store.data(Store::kLife) + i;
  const Wide age = load(flight.store.data(Store::kAge) + i);
  store(select(killed(path.start, path.end, flight.kill_zones), min(age, load(life)), load(life)), life);
}

/// From the back, so that the last particle is always a live one to fill a gap with.
void clear_dead(const EffectFlight& flight, std::span<const std::uint32_t> sets, EffectChunk& chunk) {
  std::array<float*, Store::kMostColumns> column;
  const int columns = flight.store.layout().columns;
  for (int k = 0; k < columns; ++k) column[k] = flight.store.data(k);
  const std::uint32_t end = chunk.begin + chunk.count;
  for (auto first = sets.rbegin(); first != sets.rend(); ++first) {
    for (std::uint32_t i = std::min(*first + kLanes, end); i-- > *first;) {
      if (column[Store::kAge][i] < column[Store::kLife][i]) continue;
      if (flight.report_deaths) note_death(flight, i, chunk);
      const std::uint32_t last = chunk.begin + --chunk.count;
      for (int k = 0; k < columns; ++k) column[k][i] = column[k][last];
    }
  }
}

/// `kPlain` leaves out fields, zones and events, which keeps the usual loop tight.
template <bool kPlain>
HWY_NOINLINE void fly_lanes(const EffectFlight& flight, const Pull* pull, EffectChunk& chunk,
                            Obstacles::Scratch& scratch) {
  std::array<float*, Store::kPlainColumns> column;
  for (int k = 0; k < Store::kPlainColumns; ++k) column[k] = flight.store.data(k);
  const bool pulled = !kPlain && pull != nullptr;
  const bool alone =
      pulled ? !flight.def.collide : flight.obstacles.slabs().empty() && flight.obstacles.zones().empty();
  const float fall = glm::length(flight.gravity) * flight.dt * flight.dt;
  const float drag = flight.def.drag;
  Gains gains = gains_over(flight.dt, drag);
  WideExtent extent{splat(vec3(kUnlimited)), splat(vec3(-kUnlimited)), 0.0F, 0.0F};
  std::array<std::uint32_t, kEffectChunk / kLanes> with_dead;
  std::uint32_t sets_with_dead = 0;
  for (std::uint32_t i = chunk.begin, end = i + chunk.count; i < end; i += kLanes) {
    const auto get = [&](int k) HWY_ATTR { return load(column[k] + i); };
    const Wide3 position{get(Store::kX), get(Store::kY), get(Store::kZ)};
    const Wide3 velocity{get(Store::kVx), get(Store::kVy), get(Store::kVz)};
    const Wide age = flight.newborn ? get(Store::kAge) : get(Store::kAge) + flight.dt;
    const Wide time = flight.newborn ? age : flight.dt;
    Path path{position, velocity, position, velocity, time};
    Mask deflected = hn::FirstN(Tag(), 0);
    if (pulled) {
      path = pulled_path(path, flight, *pull, i - chunk.begin);
      deflected = taxicab(path.end - position) > flight.margin;
    } else {
      if (flight.newborn) gains = gains_over(time, drag);
      const Wide3 acceleration = splat(flight.gravity) - velocity * drag;
      path.end = position + (velocity * time + acceleration * gains.second);
      path.end_velocity = velocity + acceleration * gains.first;
    }
    const Wide3 free_end = path.end;
    if (!alone) bounce_off_bodies(path, get(Store::kSize), fall, deflected, flight, scratch);
    extent.include(path.end, path.end_velocity, get(Store::kSize));

    const auto put = [&](int k, Wide value) HWY_ATTR { store(value, column[k] + i); };
    put(Store::kX, path.end.x);
    put(Store::kY, path.end.y);
    put(Store::kZ, path.end.z);
    put(Store::kVx, path.end_velocity.x);
    put(Store::kVy, path.end_velocity.y);
    put(Store::kVz, path.end_velocity.z);
    put(Store::kAge, age);
    if (!kPlain) meet_fate(path, free_end, i, flight, chunk, scratch);
    with_dead[sets_with_dead] = i;
    sets_with_dead += hn::AllTrue(Tag(), age < get(Store::kLife)) ? 0 : 1;
  }
  chunk.extent = {
      {-greatest(extent.lower * -1.0F), greatest(extent.upper)}, greatest(extent.speed), greatest(extent.size)};
  clear_dead(flight, std::span(with_dead).first(sets_with_dead), chunk);
}

void fly(const EffectFlight& flight, const Pull* pull, EffectChunk& chunk, Obstacles::Scratch& scratch) {
  chunk.events.clear();
  chunk.stains.clear();
  // Room for the most that there can be; pages that are never written cost nothing.
  if (flight.report_deaths || flight.report_hits) chunk.events.reserve(2 * kEffectChunk);
  if (flight.def.on_hit == EffectHit::Stick) chunk.stains.reserve(kEffectChunk);
  const bool plain =
      pull == nullptr && flight.kill_zones.empty() && !flight.report_hits && flight.def.on_hit == EffectHit::Bounce;
  plain ? fly_lanes<true>(flight, pull, chunk, scratch) : fly_lanes<false>(flight, pull, chunk, scratch);
}

}  // namespace
}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(fly);

EffectKernel choose_effect_kernel(SimdTargets targets) { return MULLI_DISPATCH(fly, targets); }

}  // namespace mulli
#endif
