#pragma once

// Edits of a whole selection that take some working out. Each is one undo step. Each throws Error, which says what the
// selection lacks, and then changes nothing.

#include "document/document.hpp"

#include <cstddef>
#include <set>

namespace mulli::app {

/// Makes one compound of the bodies, with their mass and all that is tied to them or rides on them. Returns it.
BodyId weld(Document& document, const std::set<Thing>& things);

/// Makes a body of each part of a compound. The first keeps the ties. Returns them all.
std::vector<Thing> split(Document& document, BodyId body);

/// Adds the shortest links that make the particles one stiff frame: rods, or springs where it is made of those. Returns
/// how many it added.
std::size_t brace(Document& document, const std::set<Thing>& things);

}  // namespace mulli::app
