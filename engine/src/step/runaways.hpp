#pragma once

#include "step/simulation.hpp"

namespace mulli {

/// Freezes and reports the objects that left the world, moved too fast or became non-finite in the step that has just
/// run. `bodies` are the slots of the bodies and particles that did.
void freeze_runaways(Simulation& simulation, const std::vector<std::uint32_t>& bodies);

}  // namespace mulli
