#pragma once

#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "ui/widgets/widgets.hpp"

#include <vector>

namespace mulli::app {

/// These lie over the scene, and take no input.
void draw_annotations(const Annotations& annotations, const Rect& scene);
/// Returns where they are.
std::vector<Rect> draw_legends(const std::vector<Legend>& legends, const Rect& scene);

}  // namespace mulli::app
