// The SIMD kernel that evaluates each type of force field at a batch of points.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "effects/fields/force_field_kernel.cpp"
#include <hwy/foreach_target.h>

#include "effects/fields/force_fields.hpp"
#include "effects/fields/zones-inl.hpp"

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

using BitsTag = hn::RebindToUnsigned<Tag>;
using IntTag = hn::RebindToSigned<Tag>;
using Bits = hn::Vec<BitsTag>;

/// The noise repeats after this many cells, so that the offset of a scrolling pattern can wrap and stay small.
constexpr std::uint32_t kNoisePeriod = 1024;

HWY_INLINE Bits bits(std::uint32_t value) { return hn::Set(BitsTag(), value); }

/// Hashes a key to three numbers from −½ to ½, of ten bits each.
HWY_INLINE Wide3 hashed(Bits key) {
  key = hn::Mul(hn::Xor(key, hn::ShiftRight<16>(key)), bits(0x85EBCA6B));  // MurmurHash3's constants
  key = hn::Mul(hn::Xor(key, hn::ShiftRight<13>(key)), bits(0xC2B2AE35));
  key = hn::Xor(key, hn::ShiftRight<16>(key));
  const auto number = [](Bits low) HWY_ATTR {
    return (Wide(hn::ConvertTo(Tag(), hn::BitCast(IntTag(), hn::And(low, bits(1023))))) - 511.5F) * (1.0F / 1024);
  };
  return {number(key), number(hn::ShiftRight<10>(key)), number(hn::ShiftRight<20>(key))};
}

/// The cell of the noise lattice that a point lies in, along one axis.
struct Cell {
  std::array<Bits, 2> key;  ///< the hash keys of its two sides
  Wide blend, slope;        ///< the smoothstep weight 3t² − 2t³, and its derivative
};

HWY_INLINE Cell cell_of(Wide x, std::uint32_t stride) {
  const Wide low = hn::Floor(clamp(x, -1e9F, 1e9F).raw);
  const Wide t = clamp(x - low, 0.0F, 1.0F);
  const Bits cell_index = hn::BitCast(BitsTag(), hn::ConvertTo(IntTag(), low.raw));
  const auto key = [&](Bits index) HWY_ATTR { return hn::Mul(hn::And(index, bits(kNoisePeriod - 1)), bits(stride)); };
  return {{key(cell_index), key(hn::Add(cell_index, bits(1)))}, t * t * (3.0F - t - t), t * (1.0F - t) * 6.0F};
}

/// The curl of a random vector potential, so it has no divergence (Bridson, Hourihan and Nordenstam 2007).
HWY_NOINLINE Wide3 curl_noise(const Wide3& p, std::uint32_t seed) {
  const Cell x = cell_of(p.x, 1);
  const Cell y = cell_of(p.y, kNoisePeriod);
  const Cell z = cell_of(p.z, kNoisePeriod * kNoisePeriod);
  std::array<Wide3, 2> value, along_x, along_y;
  for (int k = 0; k < 2; ++k) {
    std::array<Wide3, 2> row, rise;
    for (int j = 0; j < 2; ++j) {
      const Bits key = hn::Add(hn::Add(y.key[j], z.key[k]), bits(seed));
      const Wide3 first = hashed(hn::Add(key, x.key[0]));
      rise[j] = hashed(hn::Add(key, x.key[1])) - first;
      row[j] = first + rise[j] * x.blend;
    }
    along_x[k] = rise[0] + (rise[1] - rise[0]) * y.blend;
    along_y[k] = row[1] - row[0];
    value[k] = row[0] + along_y[k] * y.blend;
  }
  const Wide3 dx = (along_x[0] + (along_x[1] - along_x[0]) * z.blend) * x.slope;
  const Wide3 dy = (along_y[0] + (along_y[1] - along_y[0]) * z.blend) * y.slope;
  const Wide3 dz = (value[1] - value[0]) * z.slope;
  return {dy.z - dz.y, dz.x - dx.z, dx.y - dy.x};
}

/// One field's acceleration at a point is `acceleration` (m/s²) − `drag` (1/s) × velocity.
struct FieldSample {
  Wide3 acceleration;
  Wide drag = 0.0F;
};

/// Drag toward the air's velocity. Quadratic drag is linearised at the present speed, which keeps a long step from
/// overshooting: the slope of k·v² is 2k·v.
HWY_INLINE FieldSample drag_toward(const Wide3& air, const Wide3& velocity, const ForceFieldDef& def) {
  const float linear = std::max(def.strength, 0.0F);
  if (def.quadratic == 0) return {air * linear, linear};
  const Wide3 airspeed = velocity - air;
  const Wide rate = length(airspeed) * def.quadratic;
  const Wide drag = rate + rate + linear;
  return {air * drag + airspeed * rate, drag};
}

HWY_INLINE Wide3 attraction(const Wide3& from_centre, const ForceFieldDef& def) {
  const Wide ratio = def.radius / max(length(from_centre), def.radius);
  Wide scale = ratio * (-def.strength / def.radius);
  for (int power = 0; power < def.falloff; ++power) scale = scale * ratio;
  return from_centre * scale;
}

/// The air's velocity in a vortex, m/s. The swirl is Scully's, 2·speed·core·r/(r² + core²): rigid rotation near the
/// axis, `speed` at the core's radius, and 1/r far away.
HWY_INLINE Wide3 vortex_air(const Wide3& from_centre, const Wide3& axis, const ForceFieldDef& def) {
  const Wide height = dot(from_centre, axis);
  const Wide3 out = from_centre - axis * height;
  const Wide core = max(height, 0.0F) * def.flare + def.radius;
  const Wide squared = dot(out, out);
  const Wide inverse = 1.0F / (squared + core * core);
  const Wide inward = (squared - core * core) * inverse * def.inflow / max(sqrt(squared), core * 0.25F);
  return cross(axis, out) * (core * inverse * (2 * def.speed)) - out * inward + axis * def.lift;
}

/// The values that are computed once for a field, and shared by all points.
struct FieldConstants {
  const ForceFieldDef& def;
  vec3 axis;
  float dt;  ///< s
  std::uint32_t noise_seed;
  std::uint32_t drift_seed;
  std::array<vec3, 2> scroll;  ///< the offsets of the coarse and the fine octave, in cells
};

HWY_INLINE FieldSample sample_field(const FieldConstants& constants, const Wide3& from_centre, const Wide3& velocity,
                                    std::uint32_t i) {
  const ForceFieldDef& def = constants.def;
  switch (def.type) {
    case ForceFieldType::Gravity: return {splat(constants.axis * def.strength)};
    case ForceFieldType::Drag: return drag_toward(zero3(), velocity, def);
    case ForceFieldType::Wind: return drag_toward(splat(constants.axis * def.speed), velocity, def);
    case ForceFieldType::Attractor: return {attraction(from_centre, def)};
    case ForceFieldType::Vortex: return drag_toward(vortex_air(from_centre, splat(constants.axis), def), velocity, def);
    case ForceFieldType::Turbulence: {
      const Wide3 p = from_centre * (1 / def.radius);
      const Wide3 fine = curl_noise(p * 2.3F - splat(constants.scroll[1]), ~constants.noise_seed);
      return {(curl_noise(p - splat(constants.scroll[0]), constants.noise_seed) + fine * 0.5F) * def.strength};
    }
    case ForceFieldType::Explosion: {
      const Wide distance = length(from_centre);
      const Wide share = max(1.0F - distance * (1 / def.radius), 0.0F);
      return {from_centre * (share / max(distance, 1e-6F) * (def.strength / constants.dt))};
    }
    case ForceFieldType::Drift:
      // This is a random walk whose variance in velocity grows by strength²·dt. The hash has a variance of 1/12.
      return {hashed(hn::Iota(BitsTag(), constants.drift_seed + i)) * (def.strength * std::sqrt(12 / constants.dt))};
    case ForceFieldType::Seek: return {from_centre * -def.strength, def.damping};
    case ForceFieldType::SpeedLimit: break;
  }
  return {zero3()};
}

FieldConstants constants_of(const ActiveField& field, std::uint64_t salt, float dt) {
  const ForceFieldDef& def = *field.def;
  const std::uint64_t seed = splitmix64(def.seed + 1);
  const auto scroll = [&](const vec3& direction) {
    return vec3(glm::mod(dvec3(direction) * (def.clock * def.speed / def.radius) + 0.37, double{kNoisePeriod}));
  };
  return {def,
          field.axis,
          dt,
          static_cast<std::uint32_t>(seed),
          static_cast<std::uint32_t>(splitmix64(splitmix64(seed + salt) + std::bit_cast<std::uint64_t>(def.clock))),
          {scroll(field.axis), scroll(2.3F * (0.5F * field.axis + 0.6F * perpendicular(field.axis)))}};
}

/// The lanes that a field skips: points in none of its groups, and the body that it is attached to.
HWY_INLINE Mask excluded_lanes(const ForceFieldDef& def, const FieldPoints& points, std::uint32_t i) {
  Mask out = hn::FirstN(Tag(), 0);
  if (points.point_groups != nullptr) {
    const Bits shared = hn::And(hn::LoadU(BitsTag(), points.point_groups + i), bits(def.groups));
    out = hn::RebindMask(Tag(), hn::Eq(shared, bits(0)));
  }
  if (points.bodies == nullptr || !def.body) return out;
  return hn::Or(out, hn::RebindMask(Tag(), hn::Eq(hn::LoadU(BitsTag(), points.bodies + i), bits(def.body.index))));
}

void add_field(const ActiveField& field, const FieldPoints& points, float ahead, float dt, FieldSums& sums) {
  const ForceFieldDef& def = *field.def;
  const FieldConstants constants = constants_of(field, points.salt, dt);
  const Region region = def.zone ? Region(*def.zone, field.frame, field.frame.position) : Region();
  const vec3 shift(points.origin - field.frame.position);
  for (std::uint32_t i = 0; i < points.count; i += kLanes) {
    const auto get = [&](const auto& arrays) HWY_ATTR {
      return Wide3{load(arrays[0] + i), load(arrays[1] + i), load(arrays[2] + i)};
    };
    const Wide3 velocity = get(points.velocity);
    const Wide3 from_centre = get(points.position) + velocity * ahead + splat(shift);
    Mask out = excluded_lanes(def, points, i);
    if (def.zone) out = hn::Or(out, outside_measure(region, to_region_frame(region, from_centre)) > 0.0F);
    if (hn::AllTrue(Tag(), out)) continue;
    if (def.type == ForceFieldType::SpeedLimit) {
      store(min(load(&sums.limit[i]), select(out, kUnlimited, def.speed)), &sums.limit[i]);
      continue;
    }
    const FieldSample sample = sample_field(constants, from_centre, velocity, i);
    Wide share = 1.0F;
    if (def.as_force) share = 1.0F / (points.masses != nullptr ? load(points.masses + i) : points.mass);
    // Seek is an explicit spring, which diverges if it is too stiff for the step, so ω²·dt² is capped at 2.
    if (def.type == ForceFieldType::Seek) share = min(share, 2 / (std::max(def.strength, 1e-9F) * dt * dt));
    const auto add = [&](FieldSums::Column& sum, Wide value) HWY_ATTR {
      const Wide before = load(&sum[i]);
      store(select(out, before, before + clamp(value * share, -1e12F, 1e12F)), &sum[i]);
    };
    add(sums.acceleration[0], sample.acceleration.x);
    add(sums.acceleration[1], sample.acceleration.y);
    add(sums.acceleration[2], sample.acceleration.z);
    add(sums.drag, sample.drag);
  }
}

}  // namespace
}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(add_field);

FieldKernel choose_field_kernel(SimdTargets targets) { return MULLI_DISPATCH(add_field, targets); }

}  // namespace mulli
#endif
