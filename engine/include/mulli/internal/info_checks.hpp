#pragma once

// A World validates its own objects. These functions validate the rest of a scene, for the reader and for editors.

#include <mulli/scene.hpp>

namespace mulli::internal {

/// The allowed range of each size and time in OverlayDef.
inline constexpr Range kOverlaySizes{0.001F, 1000};

inline constexpr Range kTimeScales{0.001F, 100};

/// Each throws Error, naming the field, for a value that a file may not hold. check_info does not check the controls.
void check_info(const SceneInfo& info);
void check_control(const ControlDef& control);

/// Returns whether a type of joint has a motor and a spring that a control can drive.
bool can_be_driven(JointType type);
/// Returns whether a link can have a winch for a control to run.
bool can_be_driven(const LinkDef& link);

}  // namespace mulli::internal
