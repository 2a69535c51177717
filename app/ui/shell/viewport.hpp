#pragma once

#include "render/renderer.hpp"
#include "ui/shell/editor_state.hpp"
#include "ui/widgets/widgets.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace mulli::app {

/// The rendered view of the scene. It is rendered again only when it would differ, at the quality that the renderer's
/// speed allows.
class Viewport {
 public:
  /// Draws the scene into `rect`. `density` is the number of pixels in a UI unit.
  void draw(EditorState& editor, const std::optional<PlacementPreview>& preview, const Rect& rect,
            const glm::ivec2& window_pixels, float density);
  /// Shows the last image again without rendering, however old it is. Returns false if its size no longer matches.
  bool repeat(const Rect& rect, const glm::ivec2& window_pixels, float density);
  /// Takes the time that the last frame took to render and present, s, and lowers the quality if frames stay slow.
  void record_frame_time(double seconds);

 private:
  /// Everything that the image depends on.
  struct Content {
    std::uint64_t scene, revision, step;
    float blend;
    CameraDef camera;
    Backdrop backdrop;
    glm::ivec2 pixels;
    std::set<Thing> selection;
    std::optional<PlacementPreview> preview;
    std::vector<double> overlays;
    std::optional<Quality> quality;

    friend bool operator==(const Content&, const Content&) = default;
  };

  static Quality best_when_moving() { return Renderer::is_software() ? Quality::Medium : Quality::High; }
  void redraw(EditorState& editor, Quality quality);

  Renderer renderer_;
  PreviewPainter preview_painter_;
  Quality adaptive_quality_ = best_when_moving();
  std::optional<Content> content_;
  int still_frames_ = 0;
  int slow_frames_ = 0;
};

}  // namespace mulli::app
