#pragma once

#include <mulli/runtime.hpp>

#include <string_view>

namespace mulli::app {

/// Prints one line on standard error, with control characters escaped.
void report(std::string_view message);

/// Prints a warning for each thing that the last step froze because it flew out of range.
void report_runaways(const World& world);
/// Prints the messages and warnings of the rules that ran before the last step.
void report_rules(const World& world, const RuleEvents& events);
/// Prints a warning for each open mesh that is simulated as a shell.
void report_shells(const World& world);

}  // namespace mulli::app
