#pragma once

#include <mulli/shape.hpp>

#include <vector>

namespace mulli {

/// Returns the convex pieces of a shape of <mulli/solids.hpp>, which follow from its sizes and need no search. A round
/// one has half as many sides as its mesh. The list is empty for a height field and for any other shape.
std::vector<CompoundPart> generated_pieces(const Shape& shape);

}  // namespace mulli
