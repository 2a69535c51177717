#pragma once

#include "draw/scene_painter.hpp"
#include "overlay/arrows.hpp"
#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <vector>

namespace mulli::app {

/// Draws a workspace's scene with the overlays that its display has switched on. It never changes the workspace.
class OverlayRenderer {
 public:
  /// Builds the draw list, including the overlays that have too many elements for 2-D annotations. `blend` is as in
  /// ScenePainter::paint.
  DrawList paint(const Workspace& workspace, ScenePainter& painter, float blend, Quality quality);
  /// Adds the remaining overlays as annotations, and returns the legends of all overlays. Call it after paint().
  std::vector<Legend> annotate(const Workspace& workspace, float blend, Annotations& annotations);

  bool highlights_selection = true;

 private:
  std::vector<Legend> painted_;  ///< the legends from the last call of paint()
  std::vector<ContactPoint> contacts_;
  Arrows arrows_;
};

}  // namespace mulli::app
