#pragma once

// Emitters and force fields have no shape of their own, so each is drawn and picked as a small marker.

#include "document/document.hpp"
#include "draw/list/draw_list.hpp"

#include <optional>

namespace mulli::app {

/// Draws the markers. A selected thing also shows its zones, direction and radius.
void paint_markers(const Document& document, const PrimitiveMeshes& meshes, DrawList& list);

/// Returns the marker at a pixel. If several overlap, it returns the one after the selected one, so that repeated
/// clicks cycle through them.
std::optional<Thing> pick_marker(const World& world, const View& view, const glm::vec2& pixel,
                                 const std::set<Thing>& selected = {});

}  // namespace mulli::app
