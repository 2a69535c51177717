#pragma once

// A world checks its own things. These check the rest of a scene, for the reader and for an edit alike.

#include <mulli/scene.hpp>

namespace mulli::internal {

/// Of each size among the overlays.
inline constexpr Range kOverlaySizes{0.001F, 1000};

/// Each throws Error, naming the field, for what a file may not hold. The first leaves the controls to the second.
void check_info(const SceneInfo& info);
void check_control(const ControlDef& control);

/// Whether it has a motor and a spring for a control to work.
bool can_be_driven(JointType type);

}  // namespace mulli::internal
