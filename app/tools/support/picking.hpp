#pragma once

#include "document/document.hpp"
#include "draw/list/camera.hpp"

#include <optional>
#include <set>

namespace mulli::app {

bool is_static(const World& world, const Target& target);

/// Returns the first surface under a pixel that is not hidden.
std::optional<CastHit> surface_at(const Document& document, const View& view, const glm::vec2& pixel,
                                  const QueryFilter& filter = {});

/// Returns what the user most likely means by pointing at a pixel. Movable things have priority over static bodies, a
/// skin or a link gives its nearest particle, and a floor gives nothing.
std::optional<CastHit> pick(const Document& document, const View& view, const glm::vec2& pixel);

/// Returns the lock of hair at a pixel. Hair that lies close to something movable gives way to that.
std::optional<GrabHair> pick_hair(const Document& document, const View& view, const glm::vec2& pixel);

/// Picks a thing to select. Unlike pick(), it also finds joints, links, thrusters, emitters, force fields and matter.
std::optional<Thing> pick_thing(const Document& document, const View& view, const glm::vec2& pixel);

/// Updates the selection for a click. A second click on a group or an aggregate selects one of its members. A double
/// click on a solid selects everything that is connected to it.
void select_at(Document& document, const View& view, const glm::vec2& pixel, bool extend, bool double_click);

/// Returns what a first click on a thing selects: its group, its aggregate or itself.
std::set<Thing> whole_of(const Document& document, const Thing& thing);

/// Returns the top-level things, except floors, whose centres lie in a rectangle on screen.
std::set<Thing> things_within(const World& world, const View& view, const glm::vec2& from, const glm::vec2& to);

/// Returns the distance from a pixel to a line segment, in pixels.
float distance_to_segment(const glm::vec2& pixel, const glm::vec2& from, const glm::vec2& to);

/// Returns whether a thing is selected, either itself or as part of an aggregate.
bool is_selected(const Document& document, const Thing& thing);

}  // namespace mulli::app
