#pragma once

#include <mulli/joint.hpp>

#include "dynamics/bodies/body.hpp"
#include "dynamics/records.hpp"

namespace mulli {

/// What each step needs of a joint's definition, which is long.
struct JointBrief {
  std::uint32_t a = 0;
  std::uint32_t b = 0;  ///< none for the world
  RowKind kind = RowKind::Ball;
  bool breaks = false;
};

struct alignas(64) Joint {
  /// For the solver, which measures its second body from its first: so `def.b` comes first.
  JointRecord record;
  JointBrief brief;
  bool mounted = false;  ///< the record has the arms and frames for two bodies that move
  JointDef def;          ///< always with frames

  [[nodiscard]] RowKind kind() const;
  /// The force that holds the anchors together, N.
  [[nodiscard]] float force() const;
  [[nodiscard]] bool driven() const { return def.type == JointType::Hinge || def.type == JointType::Slider; }
  /// Along the coordinate of a driven joint, N or N·m.
  [[nodiscard]] float spring_load() const { return record.loads_middle[3]; }
  [[nodiscard]] float motor_load() const { return record.load_last; }
};

/// A frame on a body, from its centre of mass and in its own axes.
struct BodyFrame {
  const Body& body;
  dvec3 arm{0};  ///< m
  quat rotation = kNoRotation;
  bool moves = false;  ///< in the coming step

  [[nodiscard]] dvec3 world_position() const { return body.position + rotate(body.rotation, arm); }
  [[nodiscard]] vec3 velocity() const { return body.velocity_at(body.rotation * vec3(arm)); }
  [[nodiscard]] quat world_rotation() const { return body.rotation * rotation; }
};

/// Sets a record's arms, frames and offset for the coming step.
void mount(JointRecord& record, const BodyFrame& first, const BodyFrame& second);

/// Sets a record's limits, motor and spring.
void set_drive(JointRecord& record, const JointDef& def);

/// How far the second frame has turned about the first's x axis, or for a slider moved along it.
float joint_coordinate(const Joint& joint, const BodyFrame& first, const BodyFrame& second);

}  // namespace mulli
