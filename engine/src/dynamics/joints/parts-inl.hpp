// The geometry of each part of a joint (layout.hpp), as rows of a Jacobian with their coordinates. The SIMD kernels
// and the scalar `evaluate_rows` are both compiled from this one description.
#if defined(MULLI_JOINTS_PARTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_JOINTS_PARTS_INL
#undef MULLI_JOINTS_PARTS_INL
#else
#define MULLI_JOINTS_PARTS_INL
#endif

#include "core/wide-inl.hpp"
#include "dynamics/joints/layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// One row of a Jacobian. Its coordinate `value` changes at linear·(vb − va) + angular_b·ωb − angular_a·ωa.
struct Row {
  Wide3 linear, angular_a, angular_b;
  Wide value;
};

/// A joint's two frames at one instant, in world axes.
struct Frames {
  Wide3 arm_a, arm_b;  ///< from each centre of mass to its anchor, m
  Wide3 gap;           ///< from a's anchor to b's, m
  Wide4 a, b;          ///< the rotations of the frames
  Wide middle;         ///< as in JointRecord

  /// The gap along a direction that is fixed in the world.
  [[nodiscard]] HWY_INLINE Row along(const Wide3& direction) const {
    return {direction, cross(arm_a, direction), cross(arm_b, direction), dot(gap, direction)};
  }

  /// The gap along a direction that turns with a. The turning of the direction lengthens a's lever by the gap.
  [[nodiscard]] HWY_INLINE Row along_turning(const Wide3& direction) const {
    return {direction, cross(arm_a + gap, direction), cross(arm_b, direction), dot(gap, direction)};
  }

  [[nodiscard]] HWY_INLINE static Row about(const Wide3& axis, Wide angle) { return {zero3(), axis, axis, angle}; }

  /// How far b has turned about the x axis, within half a turn of `middle`, rad.
  [[nodiscard]] HWY_INLINE Wide twist() const {
    const Wide4 q = conjugate(a) * b;
    return near_middle(atan2(2.0F * q.xyz.x * q.w, q.w * q.w - q.xyz.x * q.xyz.x));
  }

  [[nodiscard]] HWY_INLINE Wide near_middle(Wide angle) const {
    const Wide past = angle - middle;
    return middle + past + select(past > kPi, -2 * kPi, select(past < -kPi, 2 * kPi, 0.0F));
  }
};

HWY_INLINE void build_rows(PointPart, const Frames& frames, Row* rows) {
  rows[0] = frames.along({1.0F, 0.0F, 0.0F});
  rows[1] = frames.along({0.0F, 1.0F, 0.0F});
  rows[2] = frames.along({0.0F, 0.0F, 1.0F});
}

template <int kAxis>
HWY_INLINE void build_rows(AxisPart<kAxis>, const Frames& frames, Row* rows) {
  const WideAxes a = axes_of(frames.a);
  rows[0] = frames.along_turning(kAxis == 0 ? a.x : kAxis == 1 ? a.y : a.z);
}

/// The value is the whole distance; the caller subtracts the link's length.
HWY_INLINE void build_rows(DistancePart, const Frames& frames, Row* rows) {
  const Wide distance = length(frames.gap);
  rows[0] = frames.along(select(distance > 1e-9F, frames.gap * (1.0F / distance), {0.0F, 1.0F, 0.0F}));
}

/// The x axis of b is held square to the y and z axes of a.
HWY_INLINE void build_rows(ParallelAxesPart, const Frames& frames, Row* rows) {
  const WideAxes a = axes_of(frames.a);
  const Wide3 b = axes_of(frames.b).x;
  rows[0] = Frames::about(cross(b, a.y), dot(b, a.y));
  rows[1] = Frames::about(cross(b, a.z), dot(b, a.z));
}

/// The coordinates are twice the vector part of the relative rotation q, which changes at ωq/2.
HWY_INLINE void build_rows(RotationPart, const Frames& frames, Row* rows) {
  const Wide4 q = conjugate(frames.a) * frames.b;
  const WideAxes axes = axes_of(frames.a);
  const Wide3 error = rotate(frames.a, q.xyz);
  rows[0] = Frames::about(axes.x * q.w + cross(error, axes.x), q.xyz.x * 2.0F);
  rows[1] = Frames::about(axes.y * q.w + cross(error, axes.y), q.xyz.y * 2.0F);
  rows[2] = Frames::about(axes.z * q.w + cross(error, axes.z), q.xyz.z * 2.0F);
}

HWY_INLINE void build_rows(HingeAnglePart, const Frames& frames, Row* rows) {
  rows[0] = Frames::about(axes_of(frames.a).x, frames.twist());
}

/// The twist changes at ω·(xa + xb)/(1 + xa·xb). That is singular where the axes are opposed, so the divisor is kept
/// from zero past a swing of 154°.
HWY_INLINE void build_rows(TwistPart, const Frames& frames, Row* rows) {
  const Wide3 a = axes_of(frames.a).x;
  const Wide3 b = axes_of(frames.b).x;
  rows[0] = Frames::about((a + b) * (1.0F / max(1.0F + dot(a, b), 0.1F)), frames.twist());
}

HWY_INLINE void build_rows(ConePart, const Frames& frames, Row* rows) {
  const WideAxes a = axes_of(frames.a);
  const Wide3 b = axes_of(frames.b).x;
  const Wide3 swing = cross(a.x, b);
  const Wide sine = length(swing);
  rows[0] = Frames::about(select(sine > 1e-6F, swing * (1.0F / sine), a.y), atan2(sine, dot(a.x, b)));
}

/// The relative spin is the sum of each Cardan angle's rate times its axis, so the rows are the dual basis of those
/// axes. The middle axis is square to the other two. This returns the dual of `axis`, whose cosine to `other` is given.
/// Its length is kept finite within 6° of the singularity.
HWY_INLINE Wide3 dual_axis(const Wide3& axis, const Wide3& other, Wide cosine) {
  return (axis - other * cosine) * (1.0F / max(1.0F - cosine * cosine, 0.01F));
}

HWY_INLINE void build_rows(CardanPart, const Frames& frames, Row* rows) {
  const WideAxes a = axes_of(frames.a);
  const WideAxes b = axes_of(frames.b);
  const Wide3 middle = cross(b.x, a.y);
  const Wide sine = dot(b.x, a.y);
  const Wide cosine = length(middle);
  rows[0] = Frames::about(dual_axis(b.x, a.y, sine), frames.near_middle(atan2(-dot(a.y, b.z), dot(a.y, b.y))));
  rows[1] = Frames::about(dual_axis(a.y, b.x, sine), atan2(-dot(b.x, a.z), dot(b.x, a.x)));
  rows[2] = Frames::about(select(cosine > 1e-6F, middle * (1.0F / cosine), a.z), atan2(sine, cosine));
}

HWY_INLINE void build_rows(CrossPart, const Frames& frames, Row* rows) {
  const WideAxes a = axes_of(frames.a);
  const WideAxes b = axes_of(frames.b);
  const Wide3 middle = cross(a.y, b.z);
  const Wide minus_sine = dot(a.y, b.z);
  const Wide cosine = length(middle);
  rows[0] = Frames::about(select(cosine > 1e-6F, middle * (1.0F / cosine), a.x), atan2(-minus_sine, cosine));
  rows[1] = Frames::about(dual_axis(a.y, b.z, minus_sine), atan2(dot(b.z, a.x), dot(b.z, a.z)));
  rows[2] = Frames::about(dual_axis(b.z, a.y, minus_sine), atan2(dot(a.y, b.x), dot(a.y, b.y)));
}

template <class... Parts>
HWY_INLINE void build_rows(Assembly<Parts...>, const Frames& frames, Row* rows) {
  ((build_rows(typename Parts::Part{}, frames, rows), rows += Parts::Part::kRows), ...);
}

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
