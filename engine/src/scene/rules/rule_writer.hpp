#pragma once

#include "scene/json/json.hpp"

#include <mulli/scene.hpp>

#include <functional>

namespace mulli::scene {

/// Writes references to those of some things that exist.
using WriteThings = std::function<Json(const std::vector<Thing>&)>;

/// Adds a scene's variables, rules, parts and challenge to the root of a file. A rule that has a mistake is written as
/// not enabled, so that the file opens. `moment` is the saved moment of a run that starts from `scene`, or the same.
void write_rules(Json& root, const Scene& scene, const Scene& moment, const WriteThings& write_things);

/// Returns how far the rules have got, or null if the scene holds no such state for its present step.
Json write_rule_state(const Scene& scene, const WriteThings& write_things);

}  // namespace mulli::scene
