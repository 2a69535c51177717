#pragma once

#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "ui/widgets/widgets.hpp"

#include <vector>

namespace mulli::app {

/// Draws annotations over the viewport. They take no input.
void draw_annotations(const Annotations& annotations, const Rect& scene);
/// Draws legends over the viewport, and returns their rectangles.
std::vector<Rect> draw_legends(const std::vector<Legend>& legends, const Rect& scene);

}  // namespace mulli::app
