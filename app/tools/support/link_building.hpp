#pragma once

// Functions that the Connect, Pin and Sketch tools share.

#include "document/document.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/pick_point.hpp"

namespace mulli::app {

inline constexpr float kPointRadius = 0.06F;  ///< the radius of a new particle, m

/// Returns false if the thing that the point was picked on has been removed.
bool exists(const World& world, const PickPoint& picked);

glm::ivec2 grid_point(const ClothDef& cloth, ClothPoint point);
/// Removes any pin or clip from a cloth's grid point.
void unpin(ClothDef& cloth, const glm::ivec2& place);
void clip(Document& document, ClothPoint point, BodyId body, const glm::dvec3& where);

/// Returns the particle or body at a picked point. For a point in empty space, it adds a particle.
LinkEnd end_at(Document& document, const PickPoint& picked, const ParticleDef& in_air);
/// Works like end_at(), with a pinned particle that nothing collides with.
LinkEnd link_end_at(Document& document, const PickPoint& picked);
LinkDef link_between(const World& world, LinkType type, const LinkEnd& a, const glm::dvec3& from, const LinkEnd& b,
                     const glm::dvec3& to);

void draw_pick_point(const PickPoint& picked, Annotations& annotations);
/// Draws a line that is labelled with its length.
void draw_span(const glm::dvec3& from, const glm::dvec3& to, Annotations& annotations);

}  // namespace mulli::app
