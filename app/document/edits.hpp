#pragma once

#include "document/action.hpp"

#include <string>
#include <vector>

namespace mulli::app {

/// Returns the things it made, in an order that depends on the edit alone. Things that are gone are passed over. After
/// an Error the scene may be half changed.
std::vector<Thing> apply_edit(Scene& scene, const Edit& edit);

/// For the Undo menu, such as "set friction".
std::string describe(const Edit& edit);

}  // namespace mulli::app
