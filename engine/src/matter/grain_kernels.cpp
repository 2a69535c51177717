// The narrow phase for pairs of particles, one pair in each lane. Each is assumed to move in a straight line.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matter/grain_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/prefetch.hpp"
#include "core/transpose-inl.hpp"
#include "core/wide_int-inl.hpp"
#include "matter/grain_kernels.hpp"

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

using Offsets = std::array<std::uint32_t, kLanes>;
using Grains = RecordsAt<const Grain>;

/// Lanes past the end get the first grain.
HWY_INLINE Grains grains_at(const Grain* grains, const std::uint32_t* indices, Mask used, Offsets& offsets) {
  store(hn::IfThenElseZero(hn::RebindMask(WideIntTag(), used), hn::Mul(load(indices), splat_int(sizeof(Grain)))),
        offsets.data());
  return {grains, offsets.data()};
}

/// The motion of b relative to a over the step.
struct RelativeMotion {
  Wide3 apart, travel;
  Wide radii, size, margin;
  Wide closing;  ///< −apart·travel, m²
  Wide nearest;  ///< the fraction of the step at their closest approach

  HWY_INLINE RelativeMotion(const Grains& a, const Grains& b) {
    const Wide4 ball_a = gather(a, &Grain::start), ball_b = gather(b, &Grain::start);
    const Wide4 path_a = gather(a, &Grain::travel), path_b = gather(b, &Grain::travel);
    apart = ball_b.xyz - ball_a.xyz;
    travel = path_b.xyz - path_a.xyz;
    radii = ball_a.w + ball_b.w;
    size = min(ball_a.w, ball_b.w);
    margin = min(path_a.w, path_b.w);
    closing = -dot(apart, travel);
    nearest = select(closing > 0.0F, min(closing / dot(travel, travel), 1.0F), 0.0F);
  }

  /// The fraction of the step at which they first touch, or at their closest approach if they miss.
  [[nodiscard]] HWY_INLINE Wide time_of_impact() const {
    const Wide speed_squared = dot(travel, travel);
    const Wide discriminant = closing * closing - speed_squared * (dot(apart, apart) - radii * radii);
    const Wide touch = clamp((closing - sqrt(discriminant)) / speed_squared, 0.0F, 1.0F);
    return select(both(closing > 0.0F, discriminant > 0.0F), touch, nearest);
  }

  /// The normal at the time of impact, and the present separation along it (m).
  [[nodiscard]] HWY_INLINE Wide4 plane(bool planar) const {
    const Wide touching = planar ? sqrt(max(radii * radii - apart.z * apart.z, 0.0F)) : radii;
    const Wide3 offset{apart.x, apart.y, planar ? Wide(0.0F) : apart.z};
    const Wide3 then = offset + travel * time_of_impact();
    const Wide distance = length(then);
    const Wide3 normal =
        select(distance > 1e-18F, Wide3{then.x / distance, then.y / distance, then.z / distance}, {0.0F, 1.0F, 0.0F});
    return {normal, dot(offset, normal) - touching};
  }
};

HWY_FLATTEN void keep_near(const Grain* grains, GridPairs& pairs) {
  const GridPairs given = pairs;
  std::uint32_t kept = 0;
  for (std::uint32_t first = 0; first < given.count; first += kLanes) {
    const Mask used = hn::FirstN(Tag(), given.count - first);
    Offsets at_a, at_b;
    const Grains a = grains_at(grains, given.balls + first, used, at_a);
    const Grains b = grains_at(grains, given.probes + first, used, at_b);
    const RelativeMotion pair(a, b);
    const Wide3 least = pair.apart + pair.travel * pair.nearest;
    const Wide reach = pair.radii + pair.margin;
    // A gather loads four consecutive fields, so this one yields `friction`, `slot` and `liquid` as x, y and z.
    const WideInt liquid = bits_of(gather(a, &Grain::friction).xyz.z);
    const Mask same_liquid =
        hn::AndNot(same(liquid, splat_int(kNone)), same(liquid, bits_of(gather(b, &Grain::friction).xyz.z)));
    const std::uint32_t keep = mask_bits(hn::AndNot(same_liquid, both(dot(least, least) < reach * reach, used)));
    const WideInt probes = load(given.probes + first);
    compress_store(keep, load(given.balls + first), given.balls + kept);
    kept += compress_store(keep, probes, given.probes + kept);
  }
  pairs.count = kept;
}

/// Returns one more than the index of the record of (a, b), in that order, or 0 if there is none.
HWY_INLINE std::uint32_t find(std::span<const std::uint64_t> keys, const Grain& a, const Grain& b) {
  constexpr std::uint32_t kAtOnce = GrainContacts::kKeysAtOnce;
  const hn::CappedTag<std::uint64_t, kAtOnce> tag;
  const auto key = hn::Set(tag, GrainContacts::key_of(a.slot, b.slot));
  for (std::uint32_t at = b.earlier;; at += kAtOnce) {
    std::uint32_t matches = 0;
    for (std::uint32_t lane = 0; lane < kAtOnce; lane += hn::MaxLanes(tag)) {
      std::array<std::uint8_t, 8> bits;
      hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, &keys[at + lane]), key), bits.data());
      matches |= bits[0] << lane;
    }
    const bool more = keys[at + kAtOnce - 1] >> 32 == b.slot && at + 2 * kAtOnce < keys.size();
    if (!more || matches != 0) return (at + 1 + std::countr_zero(matches)) & -static_cast<std::uint32_t>(matches != 0);
  }
}

/// A pair keeps last step's forces if its normal has turned by less than about 45°, whose cosine is 0.7. The pair may
/// have been stored in the opposite order, which flips the signs.
HWY_INLINE Wide4 warm_start_loads(const Grains& a, const Grains& b, WideInt slot_a, const Wide3& normal,
                                  const GrainContacts& earlier) {
  const GrainContact none;
  const std::span<const std::uint64_t> keys = earlier.keys;
  const GrainContact* all = earlier.records.data();
  Records<const GrainContact> records;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    const std::uint32_t found = find(keys, *a[lane], *b[lane]) | find(keys, *b[lane], *a[lane]);
    const std::array<const GrainContact*, 2> choice{&none, all + (std::max(found, 1U) - 1)};
    records[lane] = choice[found != 0];  // a lookup, to avoid a mispredicted branch
  }
  const Wide sign = select(same(bits_of(gather(records, &GrainContact::friction).xyz.z), slot_a), 1.0F, -1.0F);
  const Mask reusable = dot(gather(records, &GrainContact::normal).xyz, normal) * sign > 0.7F;
  const Wide4 loads = gather(records, &GrainContact::friction_force);
  return select(reusable, {loads.xyz * sign, loads.w}, Wide4{zero3(), 0.0F});
}

HWY_FLATTEN void make_contacts(const Grain* grains, const GridPairs& pairs, const GrainContacts& earlier, bool planar,
                               GrainContact* contacts) {
  std::array<GrainContact, kLanes> tail;
  const std::uint32_t prefetch_end = earlier.records.empty() ? 0 : pairs.count;
  for (std::uint32_t first = 0; first < pairs.count; first += kLanes) {
    for (std::uint32_t at = first + 2 * kLanes; at < std::min(first + 3 * kLanes, prefetch_end); ++at) {
      prefetch(earlier.keys.data() + grains[pairs.probes[at]].earlier);
      prefetch<2 * kCacheLine>(earlier.records.data() + grains[pairs.probes[at]].earlier);
    }
    const Mask used = hn::FirstN(Tag(), pairs.count - first);
    Offsets at_a, at_b;
    const Grains a = grains_at(grains, pairs.balls + first, used, at_a);
    const Grains b = grains_at(grains, pairs.probes + first, used, at_b);
    const RelativeMotion pair(a, b);
    const Wide4 plane = pair.plane(planar);
    const Wide3 tag_a = gather(a, &Grain::friction).xyz;
    const Wide3 tag_b = gather(b, &Grain::friction).xyz;
    const bool whole_vector = first + kLanes <= pairs.count;
    const Records<GrainContact> records = consecutive(whole_vector ? contacts + first : tail.data());
    scatter(plane, records, &GrainContact::normal);
    scatter(warm_start_loads(a, b, bits_of(tag_a.y), plane.xyz, earlier), records, &GrainContact::friction_force);
    scatter({{sqrt(tag_a.x * tag_b.x), pair.size, tag_a.y}, tag_b.y}, records, &GrainContact::friction);
    if (!whole_vector) std::copy_n(tail.begin(), pairs.count - first, contacts + first);
  }
}

}  // namespace

void set_grain_kernels(GrainKernels& kernels) { kernels = {&keep_near, &make_contacts}; }

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(set_grain_kernels);

GrainKernels choose_grain_kernels(SimdTargets targets) {
  GrainKernels kernels;
  MULLI_DISPATCH(set_grain_kernels, targets)(kernels);
  return kernels;
}

}  // namespace mulli
#endif
