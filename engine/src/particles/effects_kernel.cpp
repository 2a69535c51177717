// The flight of effect particles: one exact step under gravity and linear drag, and the bounce off bodies.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "particles/effects_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/wide-inl.hpp"
#include "particles/effects_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// After this many bounces in one step, a particle waits where it is for the next.
constexpr int kMostBounces = 3;

using Lanes = std::array<float, kLanes>;

/// With a = g − drag·v at the start, a time t later the velocity has gained a·first and the position v·t + a·second.
struct Gains {
  Wide first;   ///< (1 − e^(−drag·t))/drag, s
  Wide second;  ///< (t − first)/drag, s²
};

/// By the series for a short enough time, and then by doubling it. No lane's time is over `longest`.
HWY_INLINE Gains gains_over(Wide time, float drag, float longest) {
  int doublings = 0;
  for (; drag * longest > 0.125F; longest /= 2, ++doublings) time = time * 0.5F;
  const Wide x = time * drag;
  const Wide series = 0.5F - x * (1.0F / 6 - x * (1.0F / 24 - x * (1.0F / 120 - x * (1.0F / 720))));
  Gains gains{time * (1.0F - x * series), time * time * series};
  for (; doublings > 0; --doublings) {
    gains = {gains.first * (2.0F - gains.first * drag), gains.first * gains.first + gains.second * 2.0F};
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
};

HWY_INLINE Wide taxicab(const Wide3& v) { return abs(v.x) + abs(v.y) + abs(v.z); }

/// Changes the end of the path along the normal only. The acceleration that way is taken as constant, which gives the
/// speed and instant of the impact exactly. What would land again within the step comes to rest.
HWY_INLINE void bounce(Path& path, const Plane& plane, Mask hit, float restitution) {
  const Wide before = dot(path.start_velocity, plane.normal) - plane.speed;
  const Wide after = dot(path.end_velocity, plane.normal) - plane.speed;
  const Wide acceleration = (after - before) / max(path.time, 1e-9F);
  const Wide height = max(plane.start_height, 0.0F);
  const Wide impact = sqrt(max(before * before - acceleration * (height + height), 0.0F));
  const Wide left = max(path.time - (height + height) / max(impact - before, 1e-9F), 0.0F);
  // One that starts in overlap and is already leaving is only lifted out.
  const Mask leaving = both(after > 0.0F, before > 0.0F);
  const Wide speed = impact * restitution + acceleration * left;
  const Wide rise = (speed - acceleration * left * 0.5F) * left;
  const Wide lift = select(leaving, 0.0F, max(rise, 0.0F)) - plane.end_height;
  const Wide kick = select(leaving, 0.0F, select(rise < 0.0F, 0.0F, speed) - after);
  path.end = select(hit, path.end + plane.normal * lift, path.end);
  path.end_velocity = select(hit, path.end_velocity + plane.normal * kick, path.end_velocity);
}

HWY_INLINE Lanes spill(Wide x) {
  Lanes lanes;
  store(x, lanes.data());
  return lanes;
}

/// Looks for the strikes lane by lane. `hit` comes in as the lanes to look at.
HWY_INLINE Plane find_strikes(const Path& path, Wide size, const Obstacles& obstacles, Obstacles::Scratch& scratch,
                              Mask& hit, Wide& fraction) {
  const std::array<Lanes, 9> in{spill(path.start.x), spill(path.start.y), spill(path.start.z),
                                spill(path.end.x),   spill(path.end.y),   spill(path.end.z),
                                spill(size),         spill(path.time),    spill(select(hit, 1.0F, 0.0F))};
  std::array<Lanes, 7> out{};
  for (std::uint32_t i = 0; i < kLanes; ++i) {
    if (in[8][i] == 0) continue;
    const auto strike =
        obstacles.strike({in[0][i], in[1][i], in[2][i]}, {in[3][i], in[4][i], in[5][i]}, in[6][i], in[7][i], scratch);
    if (!strike) continue;
    const std::array<float, 7> values{strike->normal.x,   strike->normal.y, strike->normal.z, strike->start_height,
                                      strike->end_height, strike->speed,    strike->fraction};
    for (std::size_t k = 0; k < values.size(); ++k) out[k][i] = values[k];
  }
  const Plane plane{{load(out[0].data()), load(out[1].data()), load(out[2].data())},
                    load(out[3].data()),
                    load(out[4].data()),
                    load(out[5].data())};
  hit = plane.end_height < 0.0F;
  fraction = load(out[6].data());
  return plane;
}

/// Follows the chosen lanes from one body to the next, and gives the path's new end.
HWY_NOINLINE Path bounce_off_anything(Path path, Wide size, Mask hit, const EffectFlight& flight,
                                      Obstacles::Scratch& scratch) {
  for (int bounces = 0; any(hit); ++bounces) {
    Wide fraction;
    const Plane plane = find_strikes(path, size, flight.obstacles, scratch, hit, fraction);
    const Wide3 touch = path.start + (path.end - path.start) * fraction;
    bounce(path, plane, hit, flight.restitution);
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

/// A particle that can reach nothing but the face of one slab bounces in its lane; any other near a body is followed.
HWY_INLINE void bounce_off_bodies(Path& path, Wide size, Wide fall, const EffectFlight& flight,
                                  Obstacles::Scratch& scratch) {
  const Wide reach = taxicab(path.end - path.start) + size + fall;
  Mask follow = hn::FirstN(Tag(), 0);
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
    if (any(hit)) bounce(path, {normal, height - size, end_height, 0.0F}, hit, flight.restitution);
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

EffectSurvivors fly(const EffectFlight& flight, std::uint32_t begin, std::uint32_t end, Obstacles::Scratch& scratch) {
  using Store = EffectStore;
  std::array<float*, Store::kColumns> column;
  for (int k = 0; k < Store::kColumns; ++k) column[k] = flight.store.data(k);
  const bool alone = flight.obstacles.slabs().empty() && flight.obstacles.zones().empty();
  const float fall = glm::length(flight.gravity) * flight.dt * flight.dt;
  Gains gains = gains_over(flight.dt, flight.drag, flight.dt);
  WideExtent extent{splat(vec3(kUnlimited)), splat(vec3(-kUnlimited)), 0.0F, 0.0F};
  std::array<std::uint32_t, kEffectChunk / kLanes> with_dead;
  std::uint32_t sets_with_dead = 0;
  for (std::uint32_t i = begin; i < end; i += kLanes) {
    const auto get = [&](int k) HWY_ATTR { return load(column[k] + i); };
    const Wide3 position{get(Store::kX), get(Store::kY), get(Store::kZ)};
    const Wide3 velocity{get(Store::kVx), get(Store::kVy), get(Store::kVz)};
    const Wide age = flight.newborn ? get(Store::kAge) : get(Store::kAge) + flight.dt;
    const Wide time = flight.newborn ? age : flight.dt;
    if (flight.newborn) gains = gains_over(time, flight.drag, flight.dt);
    const Wide3 acceleration = splat(flight.gravity) - velocity * flight.drag;
    Path path{position, velocity, position + (velocity * time + acceleration * gains.second),
              velocity + acceleration * gains.first, time};
    if (!alone) bounce_off_bodies(path, get(Store::kSize), fall, flight, scratch);
    extent.include(path.end, path.end_velocity, get(Store::kSize));

    const auto put = [&](int k, Wide value) HWY_ATTR { store(value, column[k] + i); };
    put(Store::kX, path.end.x);
    put(Store::kY, path.end.y);
    put(Store::kZ, path.end.z);
    put(Store::kVx, path.end_velocity.x);
    put(Store::kVy, path.end_velocity.y);
    put(Store::kVz, path.end_velocity.z);
    put(Store::kAge, age);
    with_dead[sets_with_dead] = i;
    sets_with_dead += hn::AllTrue(Tag(), age < get(Store::kLife)) ? 0 : 1;
  }

  // From the back, so that the last particle is always a live one to fill a gap with.
  std::uint32_t last = end;
  while (sets_with_dead > 0) {
    const std::uint32_t first = with_dead[--sets_with_dead];
    for (std::uint32_t i = std::min(first + kLanes, end); i-- > first;) {
      if (column[Store::kAge][i] < column[Store::kLife][i]) continue;
      --last;
      for (float* values : column) values[i] = values[last];
    }
  }
  return {last - begin,
          {{-greatest(extent.lower * -1.0F), greatest(extent.upper)}, greatest(extent.speed), greatest(extent.size)}};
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
