#include "ui/shell/viewport.hpp"

#include "draw/markers.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

constexpr double kSlowFrame = 1.0 / 24;  ///< s
constexpr int kSlowFramesToStepDown = 8;
/// A picture that has been still for so many frames is worth drawing at its best.
constexpr int kFramesToRefine = 12;

/// Numbers that differ whenever the overlays in the picture would.
std::vector<double> overlay_state(const Studio& studio) {
  OverlayDef overlays = studio.workspace.display.overlays;
  const auto tracked_from = static_cast<double>(studio.workspace.recorder.track().first());
  std::vector<double> state{studio.workspace.display.load ? 1.0 : 0.0, tracked_from};
  for (const Leaf& leaf : leaves_of(fields(overlays))) state.push_back(number_in(leaf));
  return state;
}

}  // namespace

void Viewport::draw(Studio& studio, const std::optional<Ghost>& ghost, const Rect& rect,
                    const glm::ivec2& window_pixels, float density) {
  const Workspace& workspace = studio.workspace;
  const glm::ivec2 corner(rect.corner * density);
  const glm::ivec2 pixels = glm::ivec2((rect.corner + rect.size) * density) - corner;
  const Content content{studio.scenes_opened,
                        workspace.document.revision(),
                        studio.world().step_count(),
                        workspace.playback.blend(),
                        workspace.camera.eye,
                        workspace.camera.target,
                        pixels,
                        workspace.document.selection(),
                        ghost,
                        overlay_state(studio),
                        studio.quality};
  if (content_ && content_->scene != content.scene) affordable_ = best_when_moving();
  still_frames_ = content_ == content ? std::min(still_frames_, kFramesToRefine) + 1 : 0;
  content_ = content;
  if (still_frames_ == 0) redraw(studio, studio.quality.value_or(affordable_));
  if (still_frames_ == kFramesToRefine && !studio.quality && !studio.pointer.dragging() && !ghost)
    redraw(studio, Quality::High);
  renderer_.show({corner.x, window_pixels.y - corner.y - pixels.y});
}

bool Viewport::repeat(const Rect& rect, const glm::ivec2& window_pixels, float density) {
  const glm::ivec2 corner(rect.corner * density);
  const glm::ivec2 end((rect.corner + rect.size) * density);
  if (!content_ || content_->pixels != end - corner) return false;
  renderer_.show({corner.x, window_pixels.y - end.y});
  return true;
}

void Viewport::redraw(Studio& studio, Quality quality) {
  DrawList list = studio.lens.paint(studio.workspace, studio.painter, content_->blend, quality);
  if (studio.show_panels) paint_markers(studio.document(), studio.painter.meshes(), list);
  if (content_->ghost) ghost_painter_.paint(*content_->ghost, list);
  renderer_.draw(std::move(list), content_->pixels);
}

void Viewport::note_frame(double seconds) {
  if (still_frames_ > 0 || content_->quality || affordable_ == Quality::Low) return;
  slow_frames_ = seconds > kSlowFrame ? slow_frames_ + 1 : 0;
  if (slow_frames_ < kSlowFramesToStepDown) return;
  affordable_ = affordable_ == Quality::High ? Quality::Medium : Quality::Low;
  slow_frames_ = 0;
}

}  // namespace mulli::app
