#pragma once

// The geometry of gears' teeth and of belts.

#include "draw/list/meshes.hpp"

#include <mulli/world.hpp>

#include <optional>
#include <vector>

namespace mulli::app {

/// Builds a spur gear with involute teeth at a pressure angle of 20°. The cylinder gives its pitch radius and its
/// thickness, and the middle of the first tooth is on the x axis.
MeshHandle gear_mesh(const Cylinder& pitch, int teeth);

struct BeltVisual {
  GearId id;
  BodyId a, b;
  float radius_a = 0, radius_b = 0;  ///< m; the second is negative if the belt is crossed
  float thickness = 0;               ///< m
};

/// Returns a belt if the gear couples two cylinders that stand apart in one plane, in the ratio of their radii.
std::optional<BeltVisual> belt_of(const World& world, GearId id);

/// Returns the closed path of a belt round wheels with these centres, m.
std::vector<glm::dvec3> belt_path(const BeltVisual& belt, const glm::dvec3& a, const glm::dvec3& b,
                                  const glm::dvec3& axis);

}  // namespace mulli::app
