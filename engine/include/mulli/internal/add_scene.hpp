#pragma once

#include <mulli/scene.hpp>

namespace mulli::internal {

/// Works like add_scene(), but takes no snapshot of the world to roll back to. If it throws Error, the scene may hold
/// some of the new things. It is for a caller that has its own way to roll back.
std::vector<Thing> add_scene_in_place(Scene& scene, const SceneSource& source, const glm::dvec3& offset);

}  // namespace mulli::internal
