#pragma once

// Marks drawn over the scene, at a steady size on screen.

#include "draw/list/draw_list.hpp"

#include <mulli/events.hpp>

#include <vector>

namespace mulli::app {

/// The overlap from which a contact counts as deep, m.
inline constexpr float kDeepContact = 0.005F;

/// Dims the scene, and adds a dot at each point, an arrow along its normal, and a bar as long as its depth. The colour
/// also shows the depth.
void paint_contacts(const std::vector<ContactPoint>& contacts, const PrimitiveMeshes& meshes, DrawList& list);

}  // namespace mulli::app
