#pragma once

#include "document/document.hpp"
#include "draw/list/draw_list.hpp"
#include "draw/poses.hpp"

namespace mulli::app {

/// A nozzle for each thruster, and a flame for each that fires.
void paint_thrusters(const Document& document, const Poses& poses, const PrimitiveMeshes& meshes, DrawList& list);

}  // namespace mulli::app
