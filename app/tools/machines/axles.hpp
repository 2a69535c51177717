#pragma once

// Finds what a part of a machine is mounted on, and how much it has to move.

#include "document/document.hpp"

#include <vector>

namespace mulli::app {

/// The gravity for which default strengths are chosen, m/s².
inline constexpr double kStandardGravity = 9.81;

/// Returns the first hinge, slider or wheel joint whose first body this is, or null if there is none.
JointId mounting_of(const World& world, BodyId body);
/// Returns whether a body is a cylinder that turns about its own axis on a hinge or a wheel joint.
bool is_on_axle(const World& world, BodyId body);
/// Returns whether two joints have the same axis, as a line.
bool are_coaxial(const JointDef& first, const JointDef& second);
/// Returns 1 if two vectors point the same way, and −1 if not.
float sense(const glm::vec3& first, const glm::vec3& second);

/// Returns the mass of a solid and of all that is jointed, tied or geared to it, kg.
double machine_mass(const World& world, const Thing& solid);

/// Adds controls in place of the ones that the same keys have on the same things.
void bind_keys(Document& document, const std::vector<ControlDef>& controls);

}  // namespace mulli::app
