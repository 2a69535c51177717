// Numbers, vectors and quaternions with one value in each SIMD lane. Highway includes this file once for each
// instruction set. Only exactly rounded operations are offered, so results do not depend on the lane count.
#if defined(MULLI_CORE_WIDE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_CORE_WIDE_INL
#undef MULLI_CORE_WIDE_INL
#else
#define MULLI_CORE_WIDE_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "core/math.hpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Mask = hn::Mask<Tag>;
inline constexpr std::uint32_t kLanes = hn::MaxLanes(Tag());

struct Wide {
  hn::Vec<Tag> raw;

  Wide() = default;
  HWY_INLINE Wide(hn::Vec<Tag> value) : raw(value) {}
  HWY_INLINE Wide(float value) : raw(hn::Set(Tag(), value)) {}
};

HWY_INLINE Wide load(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Wide x, float* to) { hn::StoreU(x.raw, Tag(), to); }
HWY_INLINE Wide operator+(Wide a, Wide b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Wide operator-(Wide a, Wide b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Wide operator*(Wide a, Wide b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Wide operator/(Wide a, Wide b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Wide operator-(Wide a) { return hn::Neg(a.raw); }
HWY_INLINE void operator+=(Wide& a, Wide b) { a = a + b; }
HWY_INLINE void operator-=(Wide& a, Wide b) { a = a - b; }
HWY_INLINE Mask operator<(Wide a, Wide b) { return hn::Lt(a.raw, b.raw); }
HWY_INLINE Mask operator>(Wide a, Wide b) { return hn::Gt(a.raw, b.raw); }
HWY_INLINE Mask both(Mask a, Mask b) { return hn::And(a, b); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }
HWY_INLINE Wide select(Mask mask, Wide yes, Wide no) { return hn::IfThenElse(mask, yes.raw, no.raw); }
// Of two zeros, or with a NaN, x86 returns the second operand. ARM's instructions do not, so there a select does.
HWY_INLINE Wide min(Wide a, Wide b) { return HWY_ARCH_X86 ? Wide(hn::Min(a.raw, b.raw)) : select(a < b, a, b); }
HWY_INLINE Wide max(Wide a, Wide b) { return HWY_ARCH_X86 ? Wide(hn::Max(a.raw, b.raw)) : select(a > b, a, b); }
HWY_INLINE Wide clamp(Wide x, Wide low, Wide high) { return min(max(x, low), high); }
HWY_INLINE Wide abs(Wide a) { return hn::Abs(a.raw); }
HWY_INLINE Wide sqrt(Wide a) { return hn::Sqrt(a.raw); }
HWY_INLINE Wide inverse_or_zero(Wide x) { return select(x > 1e-30F, 1.0F / x, 0.0F); }

/// Returns the arctangent to within 1e-6 rad. The identity atan(r) = π/4 + atan((r − 1)/(r + 1)) brings the ratio under
/// tan(π/8) = 0.41421356, where six terms of the Taylor series suffice.
HWY_INLINE Wide atan2(Wide y, Wide x) {
  const Wide ratio = min(abs(x), abs(y)) * inverse_or_zero(max(abs(x), abs(y)));
  const Mask shifted = ratio > 0.41421356F;
  const Wide t = select(shifted, (ratio - 1.0F) / (ratio + 1.0F), ratio);
  const Wide tt = t * t;
  const Wide tail = 1.0F / 7 - tt * (1.0F / 9 - tt * (1.0F / 11));
  Wide angle = t * (1.0F - tt * (1.0F / 3 - tt * (1.0F / 5 - tt * tail))) + select(shifted, kPi / 4, 0.0F);
  angle = select(abs(y) > abs(x), kPi / 2 - angle, angle);
  angle = select(x < 0.0F, kPi - angle, angle);
  return select(y < 0.0F, -angle, angle);
}

using Lanes = std::array<float, kLanes>;

HWY_INLINE Lanes spill(Wide x) {
  Lanes lanes;
  store(x, lanes.data());
  return lanes;
}

struct Wide3 {
  Wide x, y, z;
};

HWY_INLINE Wide3 splat(const vec3& v) { return {v.x, v.y, v.z}; }
HWY_INLINE Wide3 zero3() { return {0.0F, 0.0F, 0.0F}; }
HWY_INLINE Wide3 operator+(const Wide3& a, const Wide3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Wide3 operator-(const Wide3& a, const Wide3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Wide3 operator*(const Wide3& a, Wide k) { return {a.x * k, a.y * k, a.z * k}; }
HWY_INLINE void operator+=(Wide3& a, const Wide3& b) { a = a + b; }
HWY_INLINE void operator-=(Wide3& a, const Wide3& b) { a = a - b; }
HWY_INLINE Wide dot(const Wide3& a, const Wide3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Wide length(const Wide3& a) { return sqrt(dot(a, a)); }

HWY_INLINE Wide3 cross(const Wide3& a, const Wide3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Wide3 select(Mask mask, const Wide3& yes, const Wide3& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

/// Returns the factor, at most 1, that clamps a vector of this squared length to the length `limit`.
HWY_INLINE Wide length_clamp_factor(Wide limit, Wide length_squared) {
  return select(length_squared > limit * limit, limit / sqrt(length_squared), 1.0F);
}

/// A symmetric matrix: its diagonal, and its xy, xz and yz entries.
struct WideSymmetric {
  Wide3 diagonal, off;
};

HWY_INLINE Wide3 operator*(const WideSymmetric& m, const Wide3& v) {
  return {m.diagonal.x * v.x + m.off.x * v.y + m.off.y * v.z, m.off.x * v.x + m.diagonal.y * v.y + m.off.z * v.z,
          m.off.y * v.x + m.off.z * v.y + m.diagonal.z * v.z};
}

/// A quaternion, or any 3-D vector and scalar that are adjacent in memory.
struct Wide4 {
  Wide3 xyz;
  Wide w;
};

HWY_INLINE Wide4 operator*(const Wide4& a, const Wide4& b) {
  return {b.xyz * a.w + a.xyz * b.w + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz)};
}

HWY_INLINE Wide4 select(Mask mask, const Wide4& yes, const Wide4& no) {
  return {select(mask, yes.xyz, no.xyz), select(mask, yes.w, no.w)};
}

HWY_INLINE Wide4 conjugate(const Wide4& q) { return {{-q.xyz.x, -q.xyz.y, -q.xyz.z}, q.w}; }

HWY_INLINE Wide4 normalize(const Wide4& q) {
  const Wide scale = 1.0F / sqrt(dot(q.xyz, q.xyz) + q.w * q.w);
  return {q.xyz * scale, q.w * scale};
}

HWY_INLINE Wide3 rotate(const Wide4& q, const Wide3& v) {
  const Wide3 t = cross(q.xyz, v) * 2.0F;
  return v + t * q.w + cross(q.xyz, t);
}

/// The columns of a quaternion's rotation matrix.
struct WideAxes {
  Wide3 x, y, z;
};

HWY_INLINE WideAxes axes_of(const Wide4& q) {
  const Wide3& v = q.xyz;
  const Wide3 twice = v + v;
  const Wide xx = v.x * twice.x, yy = v.y * twice.y, zz = v.z * twice.z;
  const Wide xy = v.x * twice.y, xz = v.x * twice.z, yz = v.y * twice.z;
  const Wide3 w = twice * q.w;
  return {
      {1.0F - yy - zz, xy + w.z, xz - w.y}, {xy - w.z, 1.0F - xx - zz, yz + w.x}, {xz + w.y, yz - w.x, 1.0F - xx - yy}};
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
