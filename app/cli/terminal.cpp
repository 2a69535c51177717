#include "cli/terminal.hpp"

#include "document/edit/things.hpp"

#include <mulli/internal/printable.hpp>

#include <fmt/core.h>

#include <iostream>

namespace mulli::app {

void report(std::string_view message) { std::cerr << "mulli: " + internal::printable(message) + '\n'; }

void report_shells(const World& world) {
  for (const std::string& warning : shell_warnings(world)) report("warning: " + warning);
}

void report_rules(const World& world, const RuleEvents& events) {
  for (const std::string& message : events.messages)
    report(fmt::format("step {}: {}", world.step_count() - 1, message));
  for (const std::string& warning : events.warnings)
    report(fmt::format("warning: step {}: {}", world.step_count() - 1, warning));
}

void report_runaways(const World& world) {
  for (const std::string& warning : runaway_warnings(world))
    report(fmt::format("warning: step {}: {}", world.step_count(), warning));
}

}  // namespace mulli::app
