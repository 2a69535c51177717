#pragma once

#include <mulli/world.hpp>

#include <string_view>

namespace mulli::app {

/// One line on standard error.
void report(std::string_view message);

/// A warning for each thing that the last step froze.
void report_runaways(const World& world);

}  // namespace mulli::app
