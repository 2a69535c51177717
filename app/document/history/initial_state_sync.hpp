#pragma once

#include "document/history/versioned_scene.hpp"

#include <map>
#include <vector>

namespace mulli::app {

/// Maps a current handle to the same thing's handle in the initial state, where the two differ, as when a new joint
/// reuses a broken one's slot. A thing that an interaction spawned maps to null.
using InitialHandles = std::map<Thing, Thing>;

/// Repeats an edit on the initial state (the scene at time 0). `now` has just had the edit, which added `added` to it.
///
/// Things may have moved since time 0. Whatever the edit moves or connects therefore gets the same pose relative to its
/// neighbours in the initial state as it has now, so that no connection is strained. For example, a wheel that is
/// fitted to a cart that has driven off returns to the start with the cart.
void sync_initial_state(const World& now, const Edit& edit, const std::vector<Thing>& added, VersionedScene& start,
                        InitialHandles& handles);

}  // namespace mulli::app
