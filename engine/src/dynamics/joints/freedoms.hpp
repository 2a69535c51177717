#pragma once

// Which freedoms each type of joint has, and which fields of its definition set them.

#include <mulli/joint.hpp>

namespace mulli {

/// Whether the type is the general joint or one of its named forms.
constexpr bool is_general(JointType type) { return type >= JointType::General && type <= JointType::Wheel; }

/// Whether the motor and the spring of the JointDef itself act.
constexpr bool has_motor(JointType type) {
  return type == JointType::Hinge || type == JointType::Slider || type == JointType::Wheel;
}

/// Whether the JointDef's list of `freedoms` acts.
constexpr bool lists_freedoms(JointType type) { return is_general(type) && type != JointType::Wheel; }

/// Whether the joint's angle about its axis is counted past whole turns.
constexpr bool counts_turns(JointType type) { return type == JointType::Hinge || is_general(type); }

constexpr bool is_slide(Freedom axis) { return axis < Freedom::TurnX; }

/// Returns the freedom that World::coordinate reads, and that the motor of the JointDef itself drives.
constexpr Freedom main_freedom(JointType type) { return type == JointType::Slider ? Freedom::X : Freedom::TurnX; }

bool has_freedom(const JointDef& def, Freedom axis);

/// Returns what a joint's definition sets for one freedom. One that the joint lacks is locked at zero.
FreedomDef settings_of(const JointDef& def, Freedom axis);

/// Whether a joint needs rows that only the direct solver has: see MachineRow.
bool needs_machine_rows(const JointDef& def);

}  // namespace mulli
