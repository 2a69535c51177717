#pragma once

#include "document/document.hpp"
#include "draw/list/camera.hpp"

#include <optional>
#include <set>

namespace mulli::app {

bool is_static(const World& world, const Target& target);

/// Returns what the user most likely means by pointing at a pixel. Movable things have priority over static bodies, a
/// skin or a link gives its nearest particle, and a floor gives nothing.
std::optional<CastHit> pick(const World& world, const View& view, const glm::vec2& pixel);

/// Picks a thing to select. Unlike pick(), it also finds joints, links, thrusters, emitters, force fields and matter.
std::optional<Thing> pick_thing(const Document& document, const View& view, const glm::vec2& pixel);

/// Updates the selection for a click. A second click on an aggregate selects one of its particles. A double click on a
/// solid selects everything that is connected to it.
void select_at(Document& document, const View& view, const glm::vec2& pixel, bool extend, bool double_click);

/// Returns the top-level things, except floors, whose centres lie in a rectangle on screen.
std::set<Thing> things_within(const World& world, const View& view, const glm::vec2& from, const glm::vec2& to);

/// Returns the distance from a pixel to a line segment, in pixels.
float distance_to_segment(const glm::vec2& pixel, const glm::vec2& from, const glm::vec2& to);

/// Returns whether a thing is selected, either itself or as part of an aggregate.
bool is_selected(const Document& document, const Thing& thing);

}  // namespace mulli::app
