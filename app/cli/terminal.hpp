#pragma once

#include <mulli/world.hpp>

#include <string_view>

namespace mulli::app {

/// Prints one line on standard error, with control characters escaped.
void report(std::string_view message);

/// Prints a warning for each thing that the last step froze because it flew out of range.
void report_runaways(const World& world);
/// Prints a warning for each open mesh that is simulated as a shell.
void report_shells(const World& world);

}  // namespace mulli::app
