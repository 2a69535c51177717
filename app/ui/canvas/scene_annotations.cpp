#include "ui/canvas/scene_canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

/// Draws a path. An opaque one gets a dark outline, so that it shows on any colour.
void draw_path(const Annotations::Path& path, const glm::vec2& corner) {
  std::vector<ImVec2> points;
  points.reserve(path.pixels.size());
  for (const glm::vec2& pixel : path.pixels) points.push_back(im(corner + pixel));
  const int count = static_cast<int>(points.size());
  const ImU32 color = ImGui::GetColorU32({path.color.r, path.color.g, path.color.b, path.opacity});
  const ImDrawFlags closed = path.width == 0 ? ImDrawFlags_Closed : ImDrawFlags_None;
  if (path.opacity == 1)
    scene_canvas().AddPolyline(points.data(), count, IM_COL32(10, 12, 16, 150), closed, path.width + 2);
  if (path.width == 0) scene_canvas().AddConvexPolyFilled(points.data(), count, color);
  if (path.width > 0) scene_canvas().AddPolyline(points.data(), count, color, closed, path.width);
}

}  // namespace

/// Draws each label beside its point, on the first side where it overlaps no other label. A label that fits nowhere is
/// skipped.
void draw_labels(const Annotations& annotations, const Rect& scene, std::vector<Rect> placed) {
  for (const Annotations::Label& label : annotations.labels) {
    const glm::vec2 size(width_of(label.text) + 6, em(1) + 1);
    const glm::vec2 point = scene.corner + label.pixel;
    if (!Rect{scene.corner - em(4), scene.size + em(8)}.contains(point)) continue;
    const glm::vec2 beyond =
        label.away * (size / 2.0F + 4.0F) / std::max({std::abs(label.away.x), std::abs(label.away.y), 1e-6F});
    for (int place = label.away == glm::vec2(0) ? 0 : -1; place < 6; ++place) {
      const glm::vec2 shift = place < 0 ? beyond - size / 2.0F
                                        : glm::vec2(place % 2 == 0 ? em(0.6F) : -em(0.6F) - size.x,
                                                    std::array{-1.1F, 0.1F, -2.2F}.at(place / 2) * size.y);
      const glm::vec2 corner =
          glm::floor(glm::max(glm::min(point + shift, scene.corner + scene.size - size), scene.corner));
      if (std::ranges::any_of(placed, [&](const Rect& other) { return other.overlaps({corner - 2.0F, size + 4.0F}); }))
        continue;
      placed.push_back({corner, size});
      scene_canvas().AddRectFilled(im(corner), im(corner + size), kDarkTints.card, 3);
      draw_scene_text(corner + glm::vec2(3, 0), im(label.color), label.text);
      break;
    }
  }
}

void draw_paths(const Annotations& annotations, const Rect& scene) {
  scene_canvas().PushClipRect(im(scene.corner), im(scene.corner + scene.size));
  for (const Annotations::Path& path : annotations.paths) draw_path(path, scene.corner);
  scene_canvas().PopClipRect();
}

}  // namespace mulli::app
