#pragma once

// A file that was saved in mid-run describes the saved moment. An entry whose starting state differs has those keys in
// its "at_start", where null stands for the default. "at_start": false marks a thing that came later, and "gone": true
// one that did not last. So a change by hand to any other key holds for both states.

#include "scene/json/json.hpp"

#include <set>

namespace mulli::scene {

enum class Moment : std::uint8_t { Saved, Start };

struct MomentMarks {
  bool has_start = false;        ///< whether anything differs at the start
  std::set<const Json*> absent;  ///< the entries of things that do not exist at the chosen moment
  const Json* fault = nullptr;   ///< the first "at_start" or "gone" whose value is of the wrong kind
};

/// Makes the world and each thing of a scene describe one moment, and takes the keys "at_start" and "gone" out.
MomentMarks choose_moment(Json& root, Moment moment);

/// Returns the entry of a thing from its entries at the two moments. One of those may be null.
Json entry_for_both(Json saved, const Json& start);

}  // namespace mulli::scene
