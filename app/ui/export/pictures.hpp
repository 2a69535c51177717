#pragma once

// Pictures of scenes and of plots, of any size and without the window's panels. They need a current OpenGL context.

#include "measure/figure.hpp"
#include "overlay/overlay_renderer.hpp"
#include "platform/capture.hpp"
#include "render/renderer.hpp"
#include "ui/export/picture_gui.hpp"

namespace mulli::app {

/// Draws figures side by side. `size` is in pixels, of which `density` make a UI unit.
Pixels figure_picture(PictureGui& gui, const std::vector<Figure>& figures, const glm::ivec2& size, float density);

/// Draws the frames of one workspace, with its overlays and their legends.
class ScenePictures {
 public:
  struct Style {
    glm::ivec2 size{1280, 720};  ///< pixels
    Quality quality = Quality::High;
    bool highlights_selection = true;
    bool plots = false;  ///< whether the plots take the lower part
    bool light = false;  ///< the theme of the plots
  };

  explicit ScenePictures(const Style& style);

  /// Call this before a step, so that a frame can lie within it.
  void capture_poses(const Document& document) { painter_.capture_poses(document); }
  /// `blend` is as in ScenePainter::paint.
  Pixels draw(Workspace& workspace, float blend);

 private:
  PictureGui& gui();

  Style style_;
  float density_;
  ScenePainter painter_;
  OverlayRenderer overlay_renderer_;
  Renderer renderer_;
  std::optional<PictureGui> gui_;
};

}  // namespace mulli::app
