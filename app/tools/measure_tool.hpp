#pragma once

#include "tools/tool.hpp"

#include <memory>

namespace mulli::app {

/// Lays rulers and protractors.
std::unique_ptr<Tool> make_measure_tool(Workspace& workspace);

/// A ruler's length in metres, or a protractor's angle in degrees. Unknown while something that it holds is gone.
double reading_of(const World& world, const Gauge& gauge);
void mark_gauge(const World& world, const Gauge& gauge, Annotations& annotations);

}  // namespace mulli::app
