#pragma once

#include "document/edit/action.hpp"
#include "document/edit/shape_edits.hpp"

#include <set>
#include <string>
#include <vector>

namespace mulli::app {

/// An affine transform. It scales about the pivot, then rotates about the pivot, then translates.
struct Transform {
  glm::dvec3 pivot{0};        ///< m
  glm::dvec3 translation{0};  ///< m
  glm::quat rotation = kNoRotation;
  glm::vec3 scale{1};            ///< may be non-uniform only for a cloth, matter, or a body whose local axes are `axes`
  glm::quat axes = kNoRotation;  ///< the axes along which `scale` applies

  [[nodiscard]] glm::dvec3 point(const glm::dvec3& point) const;
  [[nodiscard]] glm::dvec3 vector(const glm::dvec3& vector) const;
};

/// Returns the field changes that apply a transform to one body, particle, cloth or other thing with a position.
std::vector<FieldChange> transform_changes(const World& world, const Thing& thing, const Transform& transform);

/// Returns the edit that transforms many things without straining a connection. A joint moves with its first body and
/// gets a new frame on the other. A rod or a taut cable takes its new length. A cloth that hangs only from moved bodies
/// moves too.
SetFields transformed(const World& world, const std::set<Thing>& things, const Transform& transform, std::string label);

}  // namespace mulli::app
