#pragma once

#include "document/document.hpp"
#include "draw/list/camera.hpp"

#include <optional>
#include <set>

namespace mulli::app {

bool is_static(const World& world, const Target& target);

/// What a person means by pointing at a pixel. What can move comes before scenery and sensors, a skin or a link stands
/// for its nearest particle, and a floor counts as nothing.
std::optional<CastHit> pick(const World& world, const View& view, const glm::vec2& pixel);

/// The same for selecting, which also finds joints, links, thrusters, emitters, fields and matter.
std::optional<Thing> pick_thing(const Document& document, const View& view, const glm::vec2& pixel);

/// Selects as a click does. A second click on an aggregate selects its particle, and a double click on anything else
/// selects all that is tied to it.
void select_at(Document& document, const View& view, const glm::vec2& pixel, bool extend, bool double_click);

/// The wholes, but for floors, whose middles lie between two corners on screen.
std::set<Thing> things_within(const World& world, const View& view, const glm::vec2& from, const glm::vec2& to);

/// In pixels.
float distance_to_segment(const glm::vec2& pixel, const glm::vec2& from, const glm::vec2& to);

/// Itself, or with its aggregate.
bool is_selected(const Document& document, const Thing& thing);

}  // namespace mulli::app
