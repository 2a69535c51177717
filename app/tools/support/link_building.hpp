#pragma once

// What the Connect, Pin and Sketch tools share.

#include "document/document.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/pick_point.hpp"

namespace mulli::app {

inline constexpr float kPointRadius = 0.06F;  ///< of a new particle, m

/// False when what it was on is gone.
bool exists(const World& world, const PickPoint& picked);

glm::ivec2 grid_point(const ClothDef& cloth, ClothPoint point);
/// Takes any pin or clip from a point.
void unpin(ClothDef& cloth, const glm::ivec2& place);
void clip(Document& document, ClothPoint point, BodyId body, const glm::dvec3& where);

/// The particle or body at a spot. One in the air gets a new particle.
LinkEnd end_at(Document& document, const PickPoint& picked, const ParticleDef& in_air);
LinkDef link_between(const World& world, LinkType type, const LinkEnd& a, const glm::dvec3& from, const LinkEnd& b,
                     const glm::dvec3& to);

void draw_pick_point(const PickPoint& picked, Annotations& annotations);
/// A line, with its length.
void draw_span(const glm::dvec3& from, const glm::dvec3& to, Annotations& annotations);

}  // namespace mulli::app
