#pragma once

#include "document/edit/action.hpp"

#include <map>
#include <vector>

namespace mulli::app {

/// The handle at time 0 of each thing that has another one now, as when a joint took a broken one's slot. It is null
/// for a thing that only play has made.
using InitialHandles = std::map<Thing, Thing>;

/// Makes an edit that `now` has just had, and that added `added` there, to the same scene at time 0.
///
/// Things may have moved since. So that no tie is strained at time 0, what the edit places or ties takes the same place
/// there, relative to what it is tied to, as it has now: a wheel fitted to a cart that has driven off returns with it.
void sync_initial_state(const World& now, const Edit& edit, const std::vector<Thing>& added, Scene& start,
                        InitialHandles& handles);

}  // namespace mulli::app
