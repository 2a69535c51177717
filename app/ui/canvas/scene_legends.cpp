#include "ui/canvas/scene_canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

float indent_of(const Legend::Row& row) { return row.bar ? Legend::kBar + em(0.5F) : row.color ? em(0.9F) : 0; }

glm::vec2 size_of(const Legend& legend) {
  float width = std::max(1.08F * width_of(legend.title), legend.ramp.empty() ? 0 : em(7));
  for (const Legend::Row& row : legend.rows) width = std::max(width, indent_of(row) + width_of(row.meaning));
  const auto lines = static_cast<float>(1 + legend.rows.size());
  // The width is rounded up in steps, so that the card does not jitter as its numbers change.
  return {em(1.5F) * std::ceil(width / em(1.5F)) + em(1.25F),
          em(1.125F) * lines + (legend.ramp.empty() ? 0 : em(1.75F)) + em(0.625F)};
}

void draw_legend(const Legend& legend, const Rect& rect) {
  scene_canvas().AddRectFilled(im(rect.corner), im(rect.corner + rect.size), kDarkTints.card, 6);
  glm::vec2 at = rect.corner + glm::vec2(em(0.625F), em(0.375F));
  draw_scene_text(at, kDarkTints.text, legend.title, bold_font());
  at.y += em(1.125F);
  if (!legend.ramp.empty()) {
    const float width = rect.size.x - em(1.25F);
    const float each = width / static_cast<float>(legend.ramp.size());
    for (std::size_t i = 0; i < legend.ramp.size(); ++i) {
      const glm::vec2 from = at + glm::vec2(each * static_cast<float>(i), 2);
      scene_canvas().AddRectFilled(im(from), im(from + glm::vec2(each, 6)), im(legend.ramp[i]));
    }
    at.y += em(0.625F);
    draw_scene_text(at, kDarkTints.text, legend.ramp_from);
    draw_scene_text({at.x + width - width_of(legend.ramp_to), at.y}, kDarkTints.text, legend.ramp_to);
    at.y += em(1.125F);
  }
  for (const Legend::Row& row : legend.rows) {
    const glm::vec2 middle = at + glm::vec2(0, em(0.5F));
    if (row.color && row.bar)
      scene_canvas().AddRectFilled(im(middle - glm::vec2(0, 1)), im(middle + glm::vec2(Legend::kBar, 2)),
                                   im(*row.color));
    if (row.color && !row.bar) scene_canvas().AddCircleFilled(im(middle + glm::vec2(4, 0)), 3.5F, im(*row.color));
    draw_scene_text({at.x + indent_of(row), at.y}, row.color ? kDarkTints.text : kDarkTints.faint, row.meaning);
    at.y += em(1.125F);
  }
}

}  // namespace

/// Legends are stacked down the left side, and then down the right.
std::vector<Rect> draw_legends(const std::vector<Legend>& legends, const Rect& scene, float kept_free) {
  const float margin = em(0.5F);
  std::vector<Rect> drawn;
  std::array<float, 2> tops{margin, kept_free > 0 ? margin + kept_free + 4 : margin};
  for (const Legend& legend : legends) {
    const glm::vec2 size = size_of(legend);
    const std::size_t side = tops[0] + size.y > 0.7F * scene.size.y && tops[1] < tops[0] ? 1 : 0;
    if (tops.at(side) + size.y > scene.size.y) continue;
    const glm::vec2 at(side == 0 ? margin : scene.size.x - margin - size.x, tops.at(side));
    drawn.push_back({glm::floor(scene.corner + at), size});
    draw_legend(legend, drawn.back());
    tops.at(side) += size.y + 4;
  }
  return drawn;
}

}  // namespace mulli::app
