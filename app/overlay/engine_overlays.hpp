#pragma once

// Debug overlays that show the engine's internal data. Each function also adds the legends for what it draws.

#include "draw/scene_painter.hpp"
#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <vector>

namespace mulli::app {

/// Returns colours for bodies and particles that show their island or whether they sleep.
Coloring color_solids(const World& world, const OverlayDef& overlays, std::vector<Legend>& legends);
/// Draws the broad phase's bounding boxes, cells and candidate pairs.
void paint_broad_phase(const World& world, const OverlayDef& overlays, const PrimitiveMeshes& meshes, DrawList& list,
                       std::vector<Legend>& legends);

void annotate_contact_depths(const Document& document, std::vector<ContactPoint> contacts, Annotations& annotations,
                             std::vector<Legend>& legends);
void annotate_joints(const Document& document, Annotations& annotations, std::vector<Legend>& legends);
void annotate_separation(const Workspace& workspace, Annotations& annotations, std::vector<Legend>& legends);

/// Returns the part of a separating axis to show. It is clipped near the smaller projection, because a floor's
/// projection is far longer than that of a body on it.
Range shown_interval(const AxisTest& axis);

}  // namespace mulli::app
