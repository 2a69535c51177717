#pragma once

#include "document/edit/action.hpp"

#include <string>
#include <vector>

namespace mulli::app {

/// Returns the things it made, in an order that depends on the edit alone: those it lists, then the parts of
/// aggregates. Things that are gone are passed over. After an Error the scene may be half changed.
std::vector<Thing> apply_edit(Scene& scene, const Edit& edit);

/// The fields of things that an edit sets.
std::vector<FieldChange> changes_of(const World& world, const Edit& edit);
std::vector<Thing> apply_changes(World& world, const std::vector<FieldChange>& changes);

/// For the Undo menu, such as "set friction".
std::string describe(const Edit& edit);

}  // namespace mulli::app
