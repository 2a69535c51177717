#pragma once

#include "dynamics/joints/record.hpp"

namespace mulli {

/// One row of a joint's Jacobian. Its coordinate changes at linear·(vb − va) + angular_b·ωb − angular_a·ωa.
struct JacobianRow {
  vec3 linear{0};
  vec3 angular_a{0};
  vec3 angular_b{0};
  float value = 0;  ///< the coordinate, m or rad
};

/// A joint's rows at one instant, in world axes and in the order of its JointLayout.
struct Jacobian {
  std::array<JacobianRow, kMaxJointRows> rows;
  vec3 arm_a{0};  ///< from a's centre of mass to its anchor, m
  vec3 arm_b{0};  ///< m
  vec3 gap{0};    ///< from a's anchor to b's, m
};

/// Where the two bodies of a joint are at an instant within a step.
struct JointPose {
  quat a = kNoRotation;  ///< of the principal axes
  quat b = kNoRotation;
  vec3 displacement{0};  ///< of b less that of a, since the start of the step, m
  float time = 0;        ///< since the start of the step, s
};

/// Gives one joint the rows that the SIMD kernels give a bundle of them.
void evaluate_rows(RowKind kind, const JointRecord& record, const JointPose& pose, Jacobian& jacobian);

}  // namespace mulli
