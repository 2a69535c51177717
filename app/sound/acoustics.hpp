#pragma once

// What a world sounds like. The model is modal synthesis: a struck body rings at a few frequencies, which fall as it
// grows and which die away at a rate that its material sets.

#include "sound/mixer.hpp"

#include <mulli/world.hpp>

namespace mulli::app {

struct Listener {
  glm::dvec3 position{0};  ///< m
  glm::vec3 right{1, 0, 0};
  float reach = 10;  ///< the distance within which a sound has its full level, m
};

/// Returns the modes that the strongest impacts of the last step excite.
std::vector<Mode> impact_modes(const World& world, const Listener& listener);
/// Returns the noise of all that rolls and slides. A world with very many contacts gives none: finding them would take
/// as long as a step, and its impacts drown them.
ContactNoise contact_noise(const World& world, const Listener& listener);

}  // namespace mulli::app
