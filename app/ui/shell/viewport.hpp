#pragma once

#include "render/renderer.hpp"
#include "ui/shell/editor_state.hpp"
#include "ui/widgets/widgets.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace mulli::app {

/// The picture of the scene. It is drawn again only when it would differ, as finely as the renderer's speed allows.
class Viewport {
 public:
  /// `density` is pixels to a unit of `rect`.
  void draw(EditorState& editor, const std::optional<PlacementPreview>& preview, const Rect& rect,
            const glm::ivec2& window_pixels, float density);
  /// In place of draw(): shows the last picture again, however old. Returns false when that has another size.
  bool repeat(const Rect& rect, const glm::ivec2& window_pixels, float density);
  /// Tells it how long the last frame took to draw and show, s.
  void record_frame_time(double seconds);

 private:
  /// All that the picture depends on.
  struct Content {
    std::uint64_t scene, revision, step;
    float blend;
    glm::dvec3 eye, target;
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
