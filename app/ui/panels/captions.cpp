#include "ui/panels/panels.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

/// Draws text on a dark card at the top or bottom of the viewport, as near the centre as the legends allow.
class CaptionLayout {
 public:
  enum class Edge : std::uint8_t { Top, Bottom };

  CaptionLayout(const Rect& scene, const std::vector<Rect>& legends) : scene_(scene), legends_(legends) {}

  void draw(const std::string& words, ImU32 color, Edge edge) const {
    request_glyphs(words);
    float left = scene_.corner.x + margin_;
    float right = scene_.corner.x + scene_.size.x - margin_;
    Rect card = lay_out(words, edge, left, right);
    // Narrowing the card makes it taller, so it may then overlap another legend.
    for (std::size_t tries = 0; tries < legends_.size(); ++tries) {
      const auto met = std::ranges::find_if(legends_, [&](const Rect& legend) { return card.overlaps(legend); });
      if (met == legends_.end()) break;
      const bool on_left = met->corner.x + met->size.x / 2 < scene_.corner.x + scene_.size.x / 2;
      const float from = on_left ? met->corner.x + met->size.x + margin_ : left;
      const float to = on_left ? right : met->corner.x - margin_;
      if (to - from < em(10)) break;  // a narrower card would be unreadable, so it covers the legend
      card = lay_out(words, edge, left = from, right = to);
    }
    const bool covers = std::ranges::any_of(legends_, [&](const Rect& legend) { return card.overlaps(legend); });
    scene_canvas().AddRectFilled(im(card.corner), im(card.corner + card.size),
                                 tint::kCard | (covers ? IM_COL32_A_MASK : 0), 6);
    scene_canvas().AddText(nullptr, 0, im(card.corner + padding_), color, words.c_str(), nullptr,
                           wrap_within(right - left));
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

}  // namespace

void draw_captions(const EditorState& editor, const Rect& scene, const std::vector<Rect>& legends) {
  using enum CaptionLayout::Edge;
  const CaptionLayout cards(scene, legends);
  // The description is hidden for a lesson, which has its own text, and while the drawer takes up the room.
  const bool described = editor.show_description && !editor.workspace.display.lesson && !editor.workspace.display.panel;
  const std::string hint = editor.pointer.tool().hint();
  const std::string& words = hint.empty() && described ? editor.workspace.document.info().description : hint;
  if (editor.show_panels && !words.empty()) cards.draw(words, tint::kText, Bottom);
  if (editor.key_capture) {
    cards.draw("Press a letter, a digit or an arrow key. Esc gives up.", tint::kAccent, Top);
  } else if (const Toast& toast = editor.toast; toast.seconds_left > 0) {
    cards.draw(toast.message, toast.warning ? tint::kWarning : tint::kText, Top);
  } else if (editor.show_panels && editor.workspace.playback.paused) {
    cards.draw("Paused. Space sets time running.", tint::kFaint, Top);
  } else if (editor.pointer.tool().pauses_time()) {
    cards.draw("Time waits for you.", tint::kFaint, Top);
  }
}

}  // namespace mulli::app
