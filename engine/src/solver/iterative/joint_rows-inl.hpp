// The geometry of each kind of joint and link, as rows of a Jacobian with their errors.
#if defined(MULLI_SOLVER_JOINT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLI_SOLVER_JOINT_ROWS_INL
#undef MULLI_SOLVER_JOINT_ROWS_INL
#else
#define MULLI_SOLVER_JOINT_ROWS_INL
#endif

#include "solver/iterative/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {

/// `value` changes at linear·(vb − va) + angular_b·ωb − angular_a·ωa.
struct Row {
  Wide3 linear, angular_a, angular_b;
  Wide value;
};

/// A joint's two frames as they stand now, in world axes.
struct Frames {
  Wide3 arm_a, arm_b;
  Wide3 gap;  ///< from a's anchor to b's
  Wide4 a, b;
  Wide middle;

  [[nodiscard]] HWY_INLINE Row along(const Wide3& direction) const {
    return {direction, cross(arm_a, direction), cross(arm_b, direction), dot(gap, direction)};
  }

  /// Along a direction that turns with a.
  [[nodiscard]] HWY_INLINE Row along_turning(const Wide3& direction) const {
    return {direction, cross(arm_a + gap, direction), cross(arm_b, direction), dot(gap, direction)};
  }

  [[nodiscard]] HWY_INLINE static Row about(const Wide3& axis, Wide angle) { return {zero3(), axis, axis, angle}; }

  HWY_INLINE void pin(Row* rows) const {
    rows[0] = along({1.0F, 0.0F, 0.0F});
    rows[1] = along({0.0F, 1.0F, 0.0F});
    rows[2] = along({0.0F, 0.0F, 1.0F});
  }

  /// Holds the vector part of the relative rotation q at zero; q changes at ωq/2.
  HWY_INLINE void align(Row* rows) const {
    const Wide4 q = conjugate(a) * b;
    const WideAxes axes = axes_of(a);
    const Wide3 error = rotate(a, q.xyz);
    rows[0] = about(axes.x * q.w + cross(error, axes.x), q.xyz.x * 2.0F);
    rows[1] = about(axes.y * q.w + cross(error, axes.y), q.xyz.y * 2.0F);
    rows[2] = about(axes.z * q.w + cross(error, axes.z), q.xyz.z * 2.0F);
  }

  /// How far b has turned about the shared x axis.
  [[nodiscard]] HWY_INLINE Wide twist() const {
    const Wide4 q = conjugate(a) * b;
    const Wide past = atan2(2.0F * q.xyz.x * q.w, q.w * q.w - q.xyz.x * q.xyz.x) - middle;
    return middle + past + select(past > kPi, -2 * kPi, select(past < -kPi, 2 * kPi, 0.0F));
  }
};

/// Each kind locks its first rows. The rest are free, but for limits, and for a motor and spring when it is driven.
template <int kLockedRows, int kFreeRows, bool kIsDriven = false>
struct RowCounts {
  static constexpr int kLocked = kLockedRows;
  static constexpr int kFree = kFreeRows;
  static constexpr bool kDriven = kIsDriven;
  static constexpr bool kIsLink = kLockedRows + kFreeRows == 1;
  /// How many of the first rows are those of Frames::pin.
  static constexpr int kPins = kIsLink ? 0 : 3;
  /// How many of the first impulses are along a line.
  static constexpr int kPulls = kIsLink ? kLockedRows + 2 * kFreeRows + (kIsDriven ? 1 : 0) : 3;
};

template <int kLockedRows, int kFreeRows, bool kIsDriven = false>
struct DistanceRows : RowCounts<kLockedRows, kFreeRows, kIsDriven> {
  HWY_INLINE static void build(const Frames& frames, Row* rows) {
    const Wide distance = length(frames.gap);
    rows[0] = frames.along(select(distance > 1e-9F, frames.gap * (1.0F / distance), {0.0F, 1.0F, 0.0F}));
  }
};

struct BallRows : RowCounts<3, 0> {
  HWY_INLINE static void build(const Frames& frames, Row* rows) { frames.pin(rows); }
};

struct LimitedBallRows : RowCounts<3, 2> {
  HWY_INLINE static void build(const Frames& frames, Row* rows) {
    frames.pin(rows);
    const WideAxes a = axes_of(frames.a);
    const Wide3 b = axes_of(frames.b).x;
    const Wide3 swing = cross(a.x, b);
    const Wide cosine = dot(a.x, b);
    const Wide sine = length(swing);
    rows[3] = Frames::about((a.x + b) * (1.0F / max(1.0F + cosine, 0.1F)), frames.twist());
    rows[4] = Frames::about(select(sine > 1e-6F, swing * (1.0F / sine), a.y), atan2(sine, cosine));
  }
};

struct HingeRows : RowCounts<5, 1, true> {
  HWY_INLINE static void build(const Frames& frames, Row* rows) {
    frames.pin(rows);
    const WideAxes a = axes_of(frames.a);
    const Wide3 b = axes_of(frames.b).x;
    rows[3] = Frames::about(cross(b, a.y), dot(b, a.y));
    rows[4] = Frames::about(cross(b, a.z), dot(b, a.z));
    rows[5] = Frames::about(a.x, frames.twist());
  }
};

struct SliderRows : RowCounts<5, 1, true> {
  static constexpr int kPulls = 2;
  static constexpr int kPins = 0;

  HWY_INLINE static void build(const Frames& frames, Row* rows) {
    const WideAxes a = axes_of(frames.a);
    rows[0] = frames.along_turning(a.y);
    rows[1] = frames.along_turning(a.z);
    frames.align(rows + 2);
    rows[5] = frames.along_turning(a.x);
  }
};

struct WeldRows : RowCounts<6, 0> {
  HWY_INLINE static void build(const Frames& frames, Row* rows) {
    frames.pin(rows);
    frames.align(rows + 3);
  }
};

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
