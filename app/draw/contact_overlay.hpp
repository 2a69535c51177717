#pragma once

// The contact overlay, which is drawn over the scene at a constant size on screen.

#include "draw/list/draw_list.hpp"

#include <mulli/events.hpp>

#include <vector>

namespace mulli::app {

/// A contact with at least this penetration depth is drawn as deep, m.
inline constexpr float kDeepContact = 0.005F;

/// Dims the scene, and draws each contact as a dot, an arrow along its normal, and a bar as long as its depth. The
/// colour also shows the depth.
void paint_contacts(const std::vector<ContactPoint>& contacts, const PrimitiveMeshes& meshes, DrawList& list);

}  // namespace mulli::app
