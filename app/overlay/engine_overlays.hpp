#pragma once

// How the engine thinks. Each function adds the legends of what it draws.

#include "draw/scene_painter.hpp"
#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <vector>

namespace mulli::app {

/// By island or by sleep.
Coloring color_solids(const World& world, const OverlayDef& overlays, std::vector<Legend>& legends);
/// Boxes, cells and pairs.
void paint_broad_phase(const World& world, const OverlayDef& overlays, const PrimitiveMeshes& meshes, DrawList& list,
                       std::vector<Legend>& legends);

void mark_contact_depths(const Document& document, std::vector<ContactPoint> contacts, Annotations& annotations,
                         std::vector<Legend>& legends);
void mark_joints(const Document& document, Annotations& annotations, std::vector<Legend>& legends);
void mark_separation(const Workspace& workspace, Annotations& annotations, std::vector<Legend>& legends);

/// The stretch of an axis that is worth showing: a floor's shadow is far longer than what stands on it.
Range shown_interval(const AxisTest& axis);

}  // namespace mulli::app
