#pragma once

#include "document/document.hpp"
#include "draw/list/draw_list.hpp"
#include "draw/poses.hpp"

namespace mulli::app {

/// Draws a nozzle for each thruster, and a flame for each one that is firing.
void paint_thrusters(const Document& document, const Poses& poses, const PrimitiveMeshes& meshes, DrawList& list);

}  // namespace mulli::app
