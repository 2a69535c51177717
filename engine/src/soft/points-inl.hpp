// What the kernels of cloth and hair share: consecutive points in lanes, and the wind on them.
#if defined(MULLI_AGGREGATE_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_AGGREGATE_POINTS_INL
#undef MULLI_AGGREGATE_POINTS_INL
#else
#define MULLI_AGGREGATE_POINTS_INL
#endif

#include "core/vector_array.hpp"
#include "core/wide-inl.hpp"
#include "soft/wind.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// The addresses of a VectorArray, held where a store cannot change them.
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

/// Much like sin(2π·turns): two parabolas.
HWY_INLINE Wide wave(Wide turns) {
  const Wide x = turns - Wide(hn::Floor(turns.raw)) - 0.5F;
  return 16.0F * x * (abs(x) - 0.5F);
}

/// `place` is from where the wind was taken.
HWY_INLINE Wide3 wind_at(const Wind& wind, const Wide3& place) {
  const Wide surge = wave(dot(place, splat(wind.waves[0])) + wind.phases.x);
  const Wide veer = wave(dot(place, splat(wind.waves[1])) + wind.phases.y);
  const Wide rise = wave(dot(place, splat(wind.waves[2])) + wind.phases.z);
  return splat(wind.mean) * (1.0F + 0.25F * surge) + splat(wind.side) * (0.2F * veer) +
         splat(wind.lift) * (0.1F * rise);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
