// SIMD tests of points against a zone. Highway includes this file once for each instruction set.
#if defined(MULLI_EFFECTS_ZONES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_EFFECTS_ZONES_INL
#undef MULLI_EFFECTS_ZONES_INL
#else
#define MULLI_EFFECTS_ZONES_INL
#endif

#include "core/wide-inl.hpp"
#include "effects/fields/zones.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

HWY_INLINE Wide3 to_region_frame(const Region& region, const Wide3& point) {
  const quat& q = region.pose.rotation;
  return rotate({splat(-vec3(q.x, q.y, q.z)), q.w}, point - splat(region.pose.position));
}

/// A value that is positive where a point is outside the region. The points are in the region's frame.
HWY_NOINLINE inline Wide outside_measure(const Region& region, const Wide3& p) {
  const Wide across = p.x * p.x + p.z * p.z;
  const auto off_band = [&](Wide squared)
                            HWY_ATTR { return max(squared - square(region.outer), square(region.inner) - squared); };
  switch (region.form) {
    case Region::Form::Ball: return off_band(across + p.y * p.y);
    case Region::Form::Tube: return max(off_band(across), abs(p.y) - region.half.y);
    case Region::Form::Cone:
      return max(max(-p.y, p.y - region.half.y), sqrt(across) * region.half.y - p.y * region.outer);
    case Region::Form::Box:
      return max(max(abs(p.x) - region.half.x, abs(p.y) - region.half.y), abs(p.z) - region.half.z);
    case Region::Form::Body: break;
  }
  const std::array<Lanes, 3> local{spill(p.x), spill(p.y), spill(p.z)};
  Lanes outside;
  for (std::uint32_t i = 0; i < kLanes; ++i)
    outside[i] = region.contains({local[0][i], local[1][i], local[2][i]}) ? 0 : 1;
  return load(outside.data());
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
