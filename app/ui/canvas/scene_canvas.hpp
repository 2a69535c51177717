#pragma once

#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "ui/widgets/widgets.hpp"

#include <vector>

namespace mulli::app {

/// These draw annotations over the viewport. They take no input. Labels keep clear of each other and of `placed`.
void draw_paths(const Annotations& annotations, const Rect& scene);
void draw_labels(const Annotations& annotations, const Rect& scene, std::vector<Rect> placed);
/// Draws legends over the viewport, and returns their rectangles. They leave a height free at the top right.
std::vector<Rect> draw_legends(const std::vector<Legend>& legends, const Rect& scene, float kept_free = 0);

}  // namespace mulli::app
