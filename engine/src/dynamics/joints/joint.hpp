#pragma once

#include <mulli/joint.hpp>

#include "dynamics/bodies/body.hpp"
#include "dynamics/joints/record.hpp"

namespace mulli {

struct alignas(64) Joint {
  /// The solver measures its second body from its first, so `def.b` is the record's a, and `def.a` its b.
  JointRecord record;
  // Each step reads these, so they are kept apart from the definition, which spans several cache lines.
  std::uint32_t a = 0;  ///< the slot of `def.a`
  std::uint32_t b = 0;  ///< the slot of `def.b`; none for the world
  RowKind kind = kKindOf<BallJoint>;
  bool breakable = false;
  bool lattice = false;              ///< see `mark_lattices`
  bool frames_cached = false;        ///< whether the record has the arms and frames for two bodies that both move
  bool machine = false;              ///< whether the record has `machine_rows`
  float angle = 0;                   ///< the coordinate at which `def.turns` was counted, rad
  JointDef def;                      ///< always has frames
  std::vector<std::uint32_t> gears;  ///< the slots of those that couple it

  [[nodiscard]] const JointLayout& layout() const { return layout_of(kind); }
};

/// Holds a body's centre of mass at a point, along the world's axes that its definition locks.
struct AxisLock {
  JointRecord record;  ///< of a PositionLock from the world to the body
  dvec3 position{0};   ///< m
};

/// A frame on a body, from its centre of mass and in its own axes.
struct BodyFrame {
  const Body& body;
  dvec3 arm{0};  ///< m
  quat rotation = kNoRotation;
  bool moves = false;  ///< whether the body moves in the coming step

  [[nodiscard]] dvec3 world_position() const { return body.position + rotate(body.rotation, arm); }
  [[nodiscard]] vec3 velocity() const { return body.velocity_at(body.rotation * vec3(arm)); }
  [[nodiscard]] quat world_rotation() const { return body.rotation * rotation; }
};

/// Sets a record's arms, frames and offset for the coming step.
void set_frames(JointRecord& record, const BodyFrame& first, const BodyFrame& second);

/// Sets the `response` of a joint's first free row, after its frames have been set.
void set_spring_response(Joint& joint, const BodyFrame& first, const BodyFrame& second, bool planar);

/// Sets what a joint's machine rows need for the coming step, after its frames have been set.
void prepare_machine_rows(Joint& joint, const BodyFrame& first, const BodyFrame& second, bool planar);

/// Copies the limits, the motor and the spring from a joint's definition to its record.
void set_free_rows(Joint& joint);

/// How far the second frame has turned about the first's x axis (rad), or for a joint that slides, moved along it (m).
float joint_coordinate(const Joint& joint, const BodyFrame& first, const BodyFrame& second);

FreedomState freedom_state(const Joint& joint, const BodyFrame& first, const BodyFrame& second, Freedom axis);

/// Returns the energy in the springs of a joint's machine rows, J.
float machine_spring_energy(const Joint& joint, const BodyFrame& first, const BodyFrame& second);

/// Returns a hinge's whole turns at its present coordinate, which is `angle`. The hinge has turned by about `advance`
/// since they were last counted, which settles how often the coordinate has wrapped. Both are in rad.
int count_turns(const Joint& hinge, float angle, float advance);

/// Which of a joint's loads count toward a reaction.
enum class JointLoads : std::uint8_t {
  Holding,  ///< those of its locked rows and its limits, which can break it
  All,      ///< also those of its motors, its springs and its friction
};

/// What the joint exerted on the second frame's body in the last step.
JointReaction joint_reaction(const Joint& joint, const BodyFrame& first, const BodyFrame& second, JointLoads loads);

/// What the joint's limits gave the second frame's body over the last step, in N·s and N·m·s.
JointReaction limit_impulse(const Joint& joint, const BodyFrame& first, const BodyFrame& second);

}  // namespace mulli
