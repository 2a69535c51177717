#pragma once

#include "document/document.hpp"
#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"

#include <optional>
#include <string>

namespace mulli::app {

/// Draws the ray of each distance sensor in the rules, with a dot where it hits.
void annotate_rays(const Document& document, Annotations& annotations);

/// Returns the variables that are shown over the scene, for a picture that has no panels. It is unset if there are
/// none.
std::optional<Legend> variables_legend(const Document& document);

/// Returns the value of a variable with its unit. A whole number keeps all its digits, as a score must.
std::string format_variable(double value, const std::string& unit);

}  // namespace mulli::app
