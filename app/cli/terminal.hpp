#pragma once

#include <mulli/world.hpp>

#include <string>
#include <string_view>

namespace mulli::app {

/// With each control character written as its JSON escape, so that a name cannot break a line or steer the terminal.
std::string printable(std::string_view text);

/// One line on standard error.
void report(std::string_view message);

/// A warning for each thing that the last step froze.
void report_runaways(const World& world);

}  // namespace mulli::app
