#pragma once

#include "draw/scene_painter.hpp"
#include "overlay/arrows.hpp"
#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <vector>

namespace mulli::app {

/// Draws a workspace with the overlays of its display. It only reads.
class OverlayRenderer {
 public:
  /// The scene, with the overlays that are too many to be flat marks. `blend` is as for Painter.
  DrawList paint(const Workspace& workspace, ScenePainter& painter, float blend, Quality quality);
  /// Adds the other overlays, and returns the legends of all. Call it after paint().
  std::vector<Legend> annotate(const Workspace& workspace, float blend, Annotations& annotations);

 private:
  std::vector<Legend> painted_;  ///< the legends of the last picture
  std::vector<ContactPoint> contacts_;
  Arrows arrows_;
};

}  // namespace mulli::app
