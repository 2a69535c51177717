#pragma once

// Emitters and force fields have no shape of their own, so each is shown, and picked, by a small marker.

#include "document/document.hpp"
#include "draw/list/draw_list.hpp"

#include <optional>

namespace mulli::app {

/// A selected one also shows its zones, its direction and its radius.
void paint_markers(const Document& document, const PrimitiveMeshes& meshes, DrawList& list);

/// Of markers that lie on each other, the one after a `selected` one is meant, so that clicks go round them.
std::optional<Thing> pick_marker(const World& world, const View& view, const glm::vec2& pixel,
                                 const std::set<Thing>& selected = {});

}  // namespace mulli::app
