#include "ui/panels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

ImDrawList& canvas() { return *ImGui::GetBackgroundDrawList(); }

void stamp(const glm::vec2& at, ImU32 color, std::string_view words, ImFont* font = nullptr) {
  const std::string line = one_line(words);
  note_letters(line);
  canvas().AddText(font, em(1), im(at), color, line.c_str());
}

bool overlap(const Rect& a, const Rect& b) { return Rect{b.corner - a.size, b.size + a.size}.contains(a.corner); }

/// Text on a dark card, at the top or the bottom of the scene. It is in the middle, or as near as the legends let it
/// be.
class Cards {
 public:
  enum class Edge : std::uint8_t { Top, Bottom };

  Cards(const Rect& scene, const std::vector<Rect>& legends) : scene_(scene), legends_(legends) {}

  void draw(const std::string& words, ImU32 color, Edge edge) const {
    note_letters(words);
    float left = scene_.corner.x + margin_;
    float right = scene_.corner.x + scene_.size.x - margin_;
    Rect card = lay_out(words, edge, left, right);
    // A narrower card is taller, and so may meet more legends.
    for (std::size_t tries = 0; tries < legends_.size(); ++tries) {
      const auto met = std::ranges::find_if(legends_, [&](const Rect& legend) { return overlap(card, legend); });
      if (met == legends_.end()) break;
      const bool on_left = met->corner.x + met->size.x / 2 < scene_.corner.x + scene_.size.x / 2;
      const float from = on_left ? met->corner.x + met->size.x + margin_ : left;
      const float to = on_left ? right : met->corner.x - margin_;
      if (to - from < em(10)) break;  // too narrow to read, so it covers the legend
      card = lay_out(words, edge, left = from, right = to);
    }
    canvas().AddRectFilled(im(card.corner), im(card.corner + card.size), tint::kCard, 6);
    canvas().AddText(nullptr, 0, im(card.corner + padding_), color, words.c_str(), nullptr, wrap_within(right - left));
  }

 private:
  [[nodiscard]] float wrap_within(float room) const { return std::min(room, em(42)) - 2 * padding_.x; }

  [[nodiscard]] Rect lay_out(const std::string& words, Edge edge, float left, float right) const {
    const ImVec2 measured = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap_within(right - left));
    const glm::vec2 size = glm::vec2(measured.x, measured.y) + 2.0F * padding_;
    const float x = std::max(std::min(scene_.corner.x + (scene_.size.x - size.x) / 2, right - size.x), left);
    const float y = scene_.corner.y + (edge == Edge::Top ? margin_ : scene_.size.y - margin_ - size.y);
    return {glm::floor(glm::vec2(x, y)), size};
  }

  const Rect& scene_;
  const std::vector<Rect>& legends_;
  float margin_ = em(0.75F);
  glm::vec2 padding_{em(0.75F), em(0.5F)};
};

/// Beside its point, on the first side where it hides no other. One that finds no room is left out.
void draw_labels(const std::vector<Marks::Label>& labels, const Rect& scene) {
  std::vector<Rect> placed;
  for (const Marks::Label& label : labels) {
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
      if (std::ranges::any_of(placed, [&](const Rect& other) { return overlap({corner, size}, other); })) continue;
      placed.push_back({corner, size});
      canvas().AddRectFilled(im(corner), im(corner + size), tint::kCard, 3);
      stamp(corner + glm::vec2(3, 0), im(label.color), label.text);
      break;
    }
  }
}

float indent_of(const Legend::Row& row) { return row.bar ? Legend::kBar + em(0.5F) : row.color ? em(0.9F) : 0; }

glm::vec2 size_of(const Legend& legend) {
  float width = std::max(1.08F * width_of(legend.title), legend.ramp.empty() ? 0 : em(7));
  for (const Legend::Row& row : legend.rows) width = std::max(width, indent_of(row) + width_of(row.meaning));
  const auto lines = static_cast<float>(1 + legend.rows.size());
  // Whole steps, so that the card does not shiver as its figures change.
  return {em(1.5F) * std::ceil(width / em(1.5F)) + em(1.25F),
          em(1.125F) * lines + (legend.ramp.empty() ? 0 : em(1.75F)) + em(0.625F)};
}

void draw_legend(const Legend& legend, const Rect& rect) {
  canvas().AddRectFilled(im(rect.corner), im(rect.corner + rect.size), tint::kCard, 6);
  glm::vec2 at = rect.corner + glm::vec2(em(0.625F), em(0.375F));
  stamp(at, tint::kText, legend.title, bold_font());
  at.y += em(1.125F);
  if (!legend.ramp.empty()) {
    const float width = rect.size.x - em(1.25F);
    const float each = width / static_cast<float>(legend.ramp.size());
    for (std::size_t i = 0; i < legend.ramp.size(); ++i) {
      const glm::vec2 from = at + glm::vec2(each * static_cast<float>(i), 2);
      canvas().AddRectFilled(im(from), im(from + glm::vec2(each, 6)), im(legend.ramp[i]));
    }
    at.y += em(0.625F);
    stamp(at, tint::kText, legend.ramp_from);
    stamp({at.x + width - width_of(legend.ramp_to), at.y}, tint::kText, legend.ramp_to);
    at.y += em(1.125F);
  }
  for (const Legend::Row& row : legend.rows) {
    const glm::vec2 middle = at + glm::vec2(0, em(0.5F));
    if (row.color && row.bar)
      canvas().AddRectFilled(im(middle - glm::vec2(0, 1)), im(middle + glm::vec2(Legend::kBar, 2)), im(*row.color));
    if (row.color && !row.bar) canvas().AddCircleFilled(im(middle + glm::vec2(4, 0)), 3.5F, im(*row.color));
    stamp({at.x + indent_of(row), at.y}, row.color ? tint::kText : tint::kFaint, row.meaning);
    at.y += em(1.125F);
  }
}

/// With a dark rim, so that it shows on any colour.
void draw_path(const Marks::Path& path, const glm::vec2& corner) {
  std::vector<ImVec2> points;
  points.reserve(path.pixels.size());
  for (const glm::vec2& pixel : path.pixels) points.push_back(im(corner + pixel));
  const int count = static_cast<int>(points.size());
  const ImU32 color = ImGui::GetColorU32({path.color.r, path.color.g, path.color.b, path.opacity});
  const ImDrawFlags closed = path.width == 0 ? ImDrawFlags_Closed : ImDrawFlags_None;
  if (path.opacity == 1) canvas().AddPolyline(points.data(), count, IM_COL32(10, 12, 16, 150), closed, path.width + 2);
  if (path.width == 0) canvas().AddConvexPolyFilled(points.data(), count, color);
  if (path.width > 0) canvas().AddPolyline(points.data(), count, color, closed, path.width);
}

}  // namespace

void draw_marks(const Marks& marks, const Rect& scene) {
  canvas().PushClipRect(im(scene.corner), im(scene.corner + scene.size));
  for (const Marks::Path& path : marks.paths) draw_path(path, scene.corner);
  draw_labels(marks.labels, scene);
  canvas().PopClipRect();
}

/// Down the left side, and then down the right.
std::vector<Rect> draw_legends(const std::vector<Legend>& legends, const Rect& scene) {
  const float margin = em(0.5F);
  std::vector<Rect> drawn;
  std::array<float, 2> tops{margin, margin};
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

void draw_captions(const Studio& studio, const Rect& scene, const std::vector<Rect>& legends) {
  using enum Cards::Edge;
  const Cards cards(scene, legends);
  // A lesson has its own text, and over an open drawer there is little room.
  const bool described = studio.show_description && !studio.workspace.display.lesson && !studio.workspace.display.panel;
  const std::string hint = studio.pointer.tool().hint();
  const std::string& words = hint.empty() && described ? studio.workspace.document.info().description : hint;
  if (studio.show_panels && !words.empty()) cards.draw(words, tint::kText, Bottom);
  if (studio.key_catcher) {
    cards.draw("Press a letter, a digit or an arrow key. Esc gives up.", tint::kAccent, Top);
  } else if (const Notice& notice = studio.notice; notice.seconds_left > 0) {
    cards.draw(notice.message, notice.warning ? tint::kWarning : tint::kText, Top);
  } else if (studio.show_panels && studio.workspace.playback.paused) {
    cards.draw("Paused. Space sets time running.", tint::kFaint, Top);
  } else if (studio.pointer.tool().holds_time()) {
    cards.draw("Time waits for you.", tint::kFaint, Top);
  }
}

}  // namespace mulli::app
