#include "ui/panels/panels.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

/// Draws text on a dark card at the top or bottom of the viewport, as near the centre as the legends allow.
class CaptionLayout {
 public:
  enum class Edge : std::uint8_t { Top, Bottom };

  CaptionLayout(const Rect& scene, const std::vector<Rect>& legends) : scene_(scene), legends_(legends) {}

  [[nodiscard]] Rect draw(const std::string& words, ImU32 color, Edge edge) const {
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
                                 kDarkTints.card | (covers ? IM_COL32_A_MASK : 0), 6);
    scene_canvas().AddText(nullptr, 0, im(card.corner + padding_), color, words.c_str(), nullptr,
                           wrap_within(right - left));
    return card;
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

/// Returns the outcome of the run, or else a rule's recent message, with its colour. The text is empty if there is
/// none.
std::pair<std::string, ImU32> rule_caption(const Document& document) {
  constexpr double kShownFor = 4;  // s
  const RuleState& state = document.rules().state();
  const std::string said = state.message.empty() ? "" : ": " + state.message;
  if (state.outcome == Outcome::Won)
    return {(document.info().challenge ? "Solved" : "You win") + said, kDarkTints.good};
  if (state.outcome == Outcome::Lost) return {"Not this time" + said + "\nR starts again.", kDarkTints.warning};
  return {document.rules().time(document.world()) - state.message_at < kShownFor ? state.message : "", kDarkTints.text};
}

}  // namespace

std::vector<Rect> draw_captions(const EditorState& editor, const Rect& scene, const std::vector<Rect>& legends) {
  using enum CaptionLayout::Edge;
  std::vector<Rect> taken = legends;
  const auto draw = [&](const std::string& words, ImU32 color, CaptionLayout::Edge edge) {
    taken.push_back(CaptionLayout(scene, legends).draw(words, color, edge));
  };
  std::string words = editor.pointer.tool().hint();
  // A lesson has its own text.
  if (words.empty() && editor.show_description && !editor.workspace.display.lesson) {
    words = editor.workspace.document.info().description;
    if (words.empty() && !editor.workspace.document.modified()) words = editor.hint;
  }
  if (editor.show_panels && !words.empty()) draw(words, kDarkTints.text, Bottom);
  if (editor.key_capture) {
    draw("Press a letter, a digit or an arrow key. Esc gives up.", kDarkTints.accent, Top);
  } else if (const Toast& toast = editor.toast; toast.seconds_left > 0) {
    draw(toast.message, toast.warning ? kDarkTints.warning : kDarkTints.text, Top);
  } else if (editor.rule_draft && editor.formula_entry.active) {
    draw("Click a thing to put in its name. Tab completes a name.", kDarkTints.accent, Top);
  } else if (const auto [said, color] = rule_caption(editor.workspace.document); !said.empty()) {
    draw(said, color, Top);
  } else if (editor.show_panels && editor.workspace.playback.paused) {
    draw("Paused. Space sets time running.", kDarkTints.faint, Top);
  } else if (editor.pointer.tool().pauses_time()) {
    draw("Time waits for you.", kDarkTints.faint, Top);
  }
  return taken;
}

}  // namespace mulli::app
