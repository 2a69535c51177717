#pragma once

// Places a gear or a pulley, which is a part that consists of one cylinder on a hinge.

#include "tools/machines/gear_train.hpp"
#include "tools/support/workspace.hpp"

namespace mulli::app {

/// Returns the cylinder of such a part, or nothing for any other part.
std::optional<BodyDef> hinged_wheel_of(const World& part);

/// Returns where a gear or a pulley goes for the pointer at a pixel: in mesh, on a shaft, on a body or in the air.
Seat seat_at(const Workspace& workspace, const BodyDef& wheel, const glm::vec2& pixel);

/// Returns a scene with the seated wheel on a hinge to the world.
Scene scene_of(const Seat& seat);

/// Adds the wheel, its axle and its couplings, and returns the wheel.
BodyId add_wheel(Document& document, const Seat& seat);

}  // namespace mulli::app
