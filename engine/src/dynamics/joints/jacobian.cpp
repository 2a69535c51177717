// This file compiles the parts of a joint for the baseline instruction set alone, and reads the first lane.
#include "dynamics/joints/jacobian.hpp"

#include "dynamics/joints/parts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

HWY_INLINE float first_lane(Wide x) { return hn::GetLane(x.raw); }
HWY_INLINE vec3 first_lane(const Wide3& v) { return {first_lane(v.x), first_lane(v.y), first_lane(v.z)}; }
HWY_INLINE Wide4 splat_rotation(const quat& q) { return {{q.x, q.y, q.z}, q.w}; }

template <class Kind>
HWY_FLATTEN void evaluate(const JointRecord& record, const JointPose& pose, Jacobian& jacobian) {
  const Wide4 a = splat_rotation(pose.a);
  const Wide4 b = splat_rotation(pose.b);
  Frames frames{rotate(a, splat(record.arm_a)),     rotate(b, splat(record.arm_b)),     zero3(),
                a * splat_rotation(record.frame_a), b * splat_rotation(record.frame_b), record.middle};
  frames.gap = splat(record.offset) + frames.arm_b - frames.arm_a + splat(pose.displacement);
  std::array<Row, Kind::kLayout.count> rows;
  build_rows(Kind{}, frames, rows.data());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    jacobian.rows[i] = {first_lane(rows[i].linear), first_lane(rows[i].angular_a), first_lane(rows[i].angular_b),
                        first_lane(rows[i].value)};
  }
  if (Kind::kLayout.is_link()) jacobian.rows[0].value -= record.length + record.length_rate * pose.time;
  jacobian.arm_a = first_lane(frames.arm_a);
  jacobian.arm_b = first_lane(frames.arm_b);
  jacobian.gap = first_lane(frames.gap);
}

template <class... Kinds>
constexpr auto evaluators(KindList<Kinds...>) {
  return std::array{&evaluate<Kinds>...};
}

}  // namespace
}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace mulli {

void evaluate_rows(RowKind kind, const JointRecord& record, const JointPose& pose, Jacobian& jacobian) {
  static constexpr auto kEvaluators = HWY_NAMESPACE::evaluators(JointKinds{});
  kEvaluators[static_cast<std::size_t>(kind)](record, pose, jacobian);
}

}  // namespace mulli
