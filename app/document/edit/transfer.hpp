#pragma once

// Copy, paste and import. Things move from one scene to another as scene text.

#include "document/edit/action.hpp"

#include <set>
#include <string>

namespace mulli::app {

/// Returns a scene that holds the selected things, their attachments, and the joints, links and whole groups among
/// them.
Scene extract_things(const Scene& scene, const std::set<Thing>& selection);
/// Returns the text of that scene.
std::string copy_things(const Scene& scene, const std::set<Thing>& selection);

/// Returns a scene of the selected things and all that is jointed to them, at rest, for the Add tool to place.
Scene part_from(const Scene& scene, const std::set<Thing>& selection);

/// Returns the edit that adds a scene to a world, in the free space nearest to `near`. If both have a floor, the added
/// scene's floor is dropped and its things stand on the world's floor. A copy of something that rests on a surface
/// stays on that surface while there is room, and then rests on what is below. Throws Error for a bad source.
AddScene add_nearby(const World& world, const SceneSource& source, const glm::dvec3& near);
/// Works like add_nearby(), but loose things are set down on the surface that `point` lies on.
AddScene add_at(const World& world, const SceneSource& source, const glm::dvec3& point);
/// Works like add_nearby(), but the things also have free room down to the floor, so that they fall on nothing.
AddScene add_apart(const World& world, const SceneSource& source, const glm::dvec3& near);

/// Returns the height of the first surface below a point, m.
std::optional<double> surface_below(const World& world, const glm::dvec3& point);

}  // namespace mulli::app
