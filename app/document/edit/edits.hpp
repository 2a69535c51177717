#pragma once

#include "document/edit/action.hpp"

#include <string>
#include <vector>

namespace mulli::app {

/// Applies an edit and returns the things that it created, in an order that depends only on the edit: those that it
/// lists, then the parts of aggregates. Stale handles are skipped. If it throws Error, the scene may be partly changed.
std::vector<Thing> apply_edit(Scene& scene, const Edit& edit);

/// Returns the edit that keeps the rules as they are, for the caller to change.
SetRules rules_edit(const SceneInfo& info, std::string label);

/// Returns the fields of things that an edit sets. The list is empty for other kinds of edit.
std::vector<FieldChange> changes_of(const World& world, const Edit& edit);
std::vector<Thing> apply_changes(World& world, const std::vector<FieldChange>& changes);

/// Returns whether two edits set exactly the same fields, so that `later` leaves nothing of the effect of `earlier`.
bool overwrites(const Edit& later, const Edit& earlier);

/// Estimates the size of an edit in bytes. Each field that it sets counts as a FieldChange, however compactly the edit
/// lists them, so that the size also reflects the time to replay it.
std::size_t edit_bytes(const Edit& edit);

/// Returns the edit's label for the Undo menu, such as "set friction".
std::string describe(const Edit& edit);

}  // namespace mulli::app
