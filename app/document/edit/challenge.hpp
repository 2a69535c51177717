#pragma once

// What a locked challenge allows. Its player may take things from the box, and move and remove those, before the run
// starts. During the run there are only the keys, the sliders and the buttons.

#include "document/edit/action.hpp"

#include <string>
#include <vector>

namespace mulli::app {

inline bool is_locked(const SceneInfo& info) { return info.challenge && info.challenge->locked; }

/// Returns how many of an entry of the box have not been placed.
int left_in_box(const Scene& scene, const AllowanceDef& entry);

/// These throw Error with the reason if the scene is a locked challenge that does not allow the action.
void check_allowed(const Scene& scene, const Edit& edit);
void check_allowed(const Scene& scene, const Interaction& interaction);

/// Records, in a locked challenge, that the things that an edit has just added came from the box.
void note_placed(Scene& scene, const Edit& edit, const std::vector<Thing>& added);

/// Returns the text by which a challenge is remembered as solved.
std::string challenge_key(const std::string& scene_name, const ChallengeDef& challenge);

}  // namespace mulli::app
