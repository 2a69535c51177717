// Helpers for the cloth and hair kernels: SIMD access to consecutive points, and the wind at them.
#if defined(MULLI_SOFT_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_SOFT_POINTS_INL
#undef MULLI_SOFT_POINTS_INL
#else
#define MULLI_SOFT_POINTS_INL
#endif

#include "core/vector_array.hpp"
#include "core/wide-inl.hpp"
#include "soft/wind.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// A VectorArray's data pointers, copied so that the compiler need not reload them after each store.
struct Lanes3 {
  float* x;
  float* y;
  float* z;

  HWY_INLINE explicit Lanes3(VectorArray& array) : x(array.x.data()), y(array.y.data()), z(array.z.data()) {}
  HWY_INLINE Wide3 operator[](std::size_t index) const { return {load(x + index), load(y + index), load(z + index)}; }

  HWY_INLINE void set(std::size_t index, const Wide3& value) const {
    store(value.x, x + index);
    store(value.y, y + index);
    store(value.z, z + index);
  }
};

HWY_INLINE Wide3 times(const mat3& m, const Wide3& v) {
  return splat(m[0]) * v.x + splat(m[1]) * v.y + splat(m[2]) * v.z;
}
HWY_INLINE Wide3 times(const Wide3& v, const mat3& m) {
  return {dot(v, splat(m[0])), dot(v, splat(m[1])), dot(v, splat(m[2]))};
}

/// Approximates sin(2π·turns) by two parabolas. The factor 16 makes their peaks ±1.
HWY_INLINE Wide wave(Wide turns) {
  const Wide x = turns - Wide(hn::Floor(turns.raw)) - 0.5F;
  return 16.0F * x * (abs(x) - 0.5F);
}

/// The air's velocity, m/s. `position` is relative to the point that was given to Wind::at, m.
HWY_INLINE Wide3 wind_at(const Wind& wind, const Wide3& position) {
  const Wide surge = wave(dot(position, splat(wind.waves[0])) + wind.phases.x);
  const Wide veer = wave(dot(position, splat(wind.waves[1])) + wind.phases.y);
  const Wide rise = wave(dot(position, splat(wind.waves[2])) + wind.phases.z);
  return splat(wind.mean) * (1.0F + 0.25F * surge) + splat(wind.side) * (0.2F * veer) +
         splat(wind.lift) * (0.1F * rise);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
