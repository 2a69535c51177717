#include "ui/shell/viewport.hpp"

#include "draw/markers.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

constexpr double kSlowFrame = 1.0 / 24;  ///< s
constexpr int kSlowFramesToStepDown = 8;
/// An image that has not changed for this many frames is rendered again at the highest quality.
constexpr int kFramesToRefine = 12;

/// Returns the overlay settings as numbers, so that any change to them can be detected.
std::vector<double> overlay_state(const EditorState& editor) {
  OverlayDef overlays = editor.workspace.display.overlays;
  const auto tracked_from = static_cast<double>(editor.workspace.recorder.track().first());
  std::vector<double> state{editor.workspace.display.load ? 1.0 : 0.0, tracked_from};
  for (const ScalarProperty& property : scalar_properties(fields(overlays))) state.push_back(number_in(property));
  return state;
}

}  // namespace

void Viewport::draw(EditorState& editor, const std::optional<PlacementPreview>& preview, const Rect& rect,
                    const glm::ivec2& window_pixels, float density) {
  const Workspace& workspace = editor.workspace;
  const glm::ivec2 corner(rect.corner * density);
  const glm::ivec2 pixels = glm::ivec2((rect.corner + rect.size) * density) - corner;
  const Content content{editor.scenes_opened,
                        workspace.document.revision(),
                        editor.world().step_count(),
                        workspace.playback.blend(),
                        workspace.camera,
                        workspace.display.backdrop,
                        pixels,
                        workspace.document.selection(),
                        preview,
                        overlay_state(editor),
                        editor.quality};
  if (content_ && content_->scene != content.scene) adaptive_quality_ = best_when_moving();
  still_frames_ = content_ == content ? std::min(still_frames_, kFramesToRefine) + 1 : 0;
  content_ = content;
  if (still_frames_ == 0) redraw(editor, editor.quality.value_or(adaptive_quality_));
  if (still_frames_ == kFramesToRefine && !editor.quality && !editor.pointer.dragging() && !preview)
    redraw(editor, Quality::High);
  renderer_.show({corner.x, window_pixels.y - corner.y - pixels.y});
}

bool Viewport::repeat(const Rect& rect, const glm::ivec2& window_pixels, float density) {
  const glm::ivec2 corner(rect.corner * density);
  const glm::ivec2 end((rect.corner + rect.size) * density);
  if (!content_ || content_->pixels != end - corner) return false;
  renderer_.show({corner.x, window_pixels.y - end.y});
  return true;
}

void Viewport::redraw(EditorState& editor, Quality quality) {
  DrawList list = editor.overlay_renderer.paint(editor.workspace, editor.painter, content_->blend, quality);
  if (editor.show_panels) paint_markers(editor.document(), editor.painter.meshes(), list);
  if (content_->preview) preview_painter_.paint(*content_->preview, list);
  renderer_.draw(std::move(list), content_->pixels);
}

void Viewport::record_frame_time(double seconds) {
  if (still_frames_ > 0 || content_->quality || adaptive_quality_ == Quality::Low) return;
  slow_frames_ = seconds > kSlowFrame ? slow_frames_ + 1 : 0;
  if (slow_frames_ < kSlowFramesToStepDown) return;
  adaptive_quality_ = adaptive_quality_ == Quality::High ? Quality::Medium : Quality::Low;
  slow_frames_ = 0;
}

}  // namespace mulli::app
