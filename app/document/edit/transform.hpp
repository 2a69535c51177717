#pragma once

#include "document/edit/action.hpp"

#include <set>
#include <string>
#include <vector>

namespace mulli::app {

/// Stretches about the pivot, then turns about it, then shifts.
struct Transform {
  glm::dvec3 pivot{0};        ///< m
  glm::dvec3 translation{0};  ///< m
  glm::quat rotation = kNoRotation;
  glm::vec3 scale{1};            ///< differs between the axes only for a body whose axes they are, a cloth or matter
  glm::quat axes = kNoRotation;  ///< of the stretch

  [[nodiscard]] glm::dvec3 point(const glm::dvec3& point) const;
  [[nodiscard]] glm::dvec3 vector(const glm::dvec3& vector) const;
};

/// The stretch that a shape can take in place of the one that is wanted: a sphere stays round, and so on.
glm::vec3 allowed_scale(const Shape& shape, int axis, float factor);

/// What puts one body, particle, cloth, or anything else with a place, where the transform takes it.
std::vector<FieldChange> transform_changes(const World& world, const Thing& thing, const Transform& transform);

/// The same for many, so that nothing snaps when time runs on: a joint goes with its first body and is seated anew on
/// what stays, a rod or a taut cable takes its new length, and a cloth that hangs only from what moves goes along.
SetFields transformed(const World& world, const std::set<Thing>& things, const Transform& transform, std::string label);

}  // namespace mulli::app
