#pragma once

#include "tools/tool.hpp"

#include <memory>

namespace mulli::app {

/// Makes the Measure tool, which places rulers and protractors.
std::unique_ptr<Tool> make_measure_tool(Workspace& workspace);

/// Returns a ruler's length in metres, or a protractor's angle in degrees. It is NaN if an attached thing is gone.
double reading_of(const World& world, const Gauge& gauge);
void annotate_gauge(const World& world, const Gauge& gauge, Annotations& annotations);

}  // namespace mulli::app
