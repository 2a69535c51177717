#pragma once

// Operations on a selection that take several edits. Each is one undo step. If the selection is unsuitable, each throws
// an Error that says why, and changes nothing.

#include "document/document.hpp"

#include <cstddef>
#include <set>

namespace mulli::app {

/// Merges the bodies into one compound, which keeps their total mass, their connections and their attachments. Returns
/// the compound.
BodyId weld(Document& document, const std::set<Thing>& things);

/// Splits a compound into one body for each part, and returns the bodies. The first part keeps the connections.
std::vector<Thing> split(Document& document, BodyId body);

/// Adds the shortest links that make the particles a rigid frame, and returns their number. They are springs if the
/// frame is made of springs, and otherwise rods.
std::size_t brace(Document& document, const std::set<Thing>& things);

}  // namespace mulli::app
