#pragma once

// Moving things from one scene to another, as scene text.

#include "document/edit/action.hpp"

#include <set>
#include <string>

namespace mulli::app {

/// A scene of the selected things, with what rides on them, and the joints and links that hold only those.
std::string copy_things(const Scene& scene, const std::set<Thing>& selection);

/// A scene of one body that stands on y = 0: the model's hull when it moves, else its mesh. Throws Error.
SceneSource scene_from_obj(const std::filesystem::path& file, bool moves);

/// The edit that adds a scene to a world, at the free spot nearest to `near`. Where both have a floor, the new things
/// stand on the world's and leave their own behind. Throws Error for a bad source.
AddScene add_nearby(const World& world, const SceneSource& source, const glm::dvec3& near);

}  // namespace mulli::app
