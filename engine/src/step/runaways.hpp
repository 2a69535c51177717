#pragma once

#include "step/simulation.hpp"

namespace mulli {

/// After a step: freezes and reports what left the world or broke down in it. `bodies` are the slots that did.
void freeze_runaways(Simulation& simulation, const std::vector<std::uint32_t>& bodies);

}  // namespace mulli
