#pragma once

// A group keeps the handles of members that have been removed, so these functions skip them.

#include "document/edit/action.hpp"

#include <set>

namespace mulli::app {

std::set<Thing> members_of(const World& world, const GroupDef& group);
/// Returns the group that a thing is in, or null.
const GroupDef* group_of(const SceneInfo& info, const Thing& thing);
/// Returns the members of the groups that have a flag set, with their particles, attachments and connections.
std::set<Thing> all_in_groups(const Scene& scene, bool GroupDef::*flag);

/// Returns the edit that makes a new group of the things, which leave any other group.
SetGroups grouped(const Scene& scene, const std::set<Thing>& things);
/// Returns the edit that takes the things out of their groups. A group with no member left is dropped.
SetGroups ungrouped(const Scene& scene, const std::set<Thing>& things);

}  // namespace mulli::app
