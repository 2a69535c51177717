#include "document/things.hpp"
#include "draw/overlays.hpp"
#include "draw/palette.hpp"
#include "ui/panels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace mulli::app {
namespace {

/// More numbers than this would hide the scene.
constexpr std::size_t kMostLabels = 16;

ImDrawList& canvas() { return *ImGui::GetBackgroundDrawList(); }

glm::vec2 card_padding() { return {em(0.75F), em(0.5F)}; }

/// Text on a dark card. `pivot` is the share of the card's size that lies before `anchor`.
void card(const std::string& words, ImU32 color, const glm::vec2& anchor, const glm::vec2& pivot, float widest) {
  note_letters(words);
  const float wrap = widest - 2 * card_padding().x;
  const ImVec2 measured = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap);
  const glm::vec2 size = glm::vec2(measured.x, measured.y) + 2.0F * card_padding();
  const glm::vec2 corner = glm::floor(anchor - pivot * size);
  canvas().AddRectFilled(im(corner), im(corner + size), tint::kCard, 6);
  canvas().AddText(nullptr, 0, im(corner + card_padding()), color, words.c_str(), nullptr, wrap);
}

void tag(const std::string& words, const glm::vec2& at) {
  canvas().AddRectFilled(im(at - glm::vec2(3, 0)), im(at + glm::vec2(width_of(words) + 3, em(1))), tint::kCard, 3);
  canvas().AddText(im(at), tint::kText, words.c_str());
}

struct LegendRow {
  std::string meaning;
  std::optional<Color> color;
};

constexpr float kLegendWidth = 10;  ///< em

void legend(const std::string& title, const std::vector<LegendRow>& rows, const glm::vec2& corner) {
  const float line = em(1.25F);
  const glm::vec2 size(em(kLegendWidth), line * static_cast<float>(rows.size()) + em(1) + 2 * card_padding().y);
  canvas().AddRectFilled(im(corner), im(corner + size), tint::kCard, 6);
  glm::vec2 at = corner + card_padding();
  canvas().AddText(bold_font(), em(1), im(at), tint::kText, title.c_str());
  for (const LegendRow& row : rows) {
    at.y += line;
    if (row.color) canvas().AddCircleFilled(im(at + glm::vec2(em(0.3F), em(0.5F))), 3.5F, im(*row.color));
    canvas().AddText(im(at + glm::vec2(row.color ? em(1) : 0, 0)), row.color ? tint::kText : tint::kFaint,
                     row.meaning.c_str());
  }
}

void contact_legend(const std::vector<ContactPoint>& contacts, const glm::vec2& corner) {
  float deepest = 0;
  for (const ContactPoint& contact : contacts) deepest = std::max(deepest, contact.depth);
  legend(fmt::format("{} contact{}", contacts.size(), contacts.size() == 1 ? "" : "s"),
         {{fmt::format("deepest {:.2f} mm", 1000 * deepest)},
          {"about to touch", palette::kContactGap},
          {"touching", palette::kContactTouch},
          {fmt::format("over {:g} mm deep", 1000 * kDeepContact), palette::kContactDeep}},
         corner);
}

/// Of the selection's contacts, or of all when nothing is selected.
void depth_labels(const Studio& studio, std::vector<ContactPoint> contacts, const Rect& scene) {
  const std::vector<Thing> selection = with_particles(studio.world(), studio.workspace.document.selection());
  const auto is_selected = [&](const Target& target) { return std::ranges::binary_search(selection, owner(target)); };
  std::erase_if(contacts, [&](const ContactPoint& contact) {
    return !selection.empty() && !is_selected(contact.a) && !is_selected(contact.b);
  });
  if (contacts.size() > kMostLabels) return;
  std::ranges::sort(contacts, std::greater(), &ContactPoint::depth);
  std::vector<glm::vec2> placed;
  for (const ContactPoint& contact : contacts) {
    const std::optional<glm::vec2> pixel = studio.workspace.view().project(contact.position);
    if (!pixel) continue;
    const std::string label = fmt::format("{:.2f} mm", 1000 * contact.depth);
    const glm::vec2 at = glm::floor(scene.corner + *pixel + glm::vec2(em(0.6F), 0));
    const auto crowds = [&](const glm::vec2& other) {
      return std::abs(other.x - at.x) < em(4.5F) && std::abs(other.y - at.y) <= em(1);
    };
    if (std::ranges::any_of(placed, crowds)) continue;
    placed.push_back(at);
    tag(label, at);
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
  for (const Marks::Label& label : marks.labels) {
    tag(label.text, glm::floor(scene.corner + label.pixel + glm::vec2(em(1), -em(1.25F))));
  }
  canvas().PopClipRect();
}

void draw_captions(const Studio& studio, const std::vector<ContactPoint>& contacts, const Rect& scene) {
  const float margin = em(0.75F);
  const float widest = std::min(scene.size.x - 2 * margin, em(42));
  if (studio.show_contacts) {
    depth_labels(studio, contacts, scene);
    contact_legend(contacts, scene.corner + margin);
  }
  if (studio.show_panels && studio.workspace.document.info().show_load) {
    legend("Load on links", {{"pulled", palette::kPulled}, {"slack", palette::kSteel}, {"pushed", palette::kPushed}},
           scene.corner + glm::vec2(scene.size.x - margin - em(kLegendWidth), margin));
  }
  const std::string hint = studio.pointer.tool().hint();
  const std::string& words =
      hint.empty() && studio.show_description ? studio.workspace.document.info().description : hint;
  if (studio.show_panels && !words.empty()) {
    card(words, tint::kText, scene.corner + glm::vec2(scene.size.x / 2, scene.size.y - margin), {0.5F, 1}, widest);
  }
  const glm::vec2 top = scene.corner + glm::vec2(scene.size.x / 2, margin);
  if (studio.key_catcher) {
    card("Press a letter, a digit or an arrow key. Esc gives up.", tint::kAccent, top, {0.5F, 0}, widest);
  } else if (const Notice& notice = studio.notice; notice.seconds_left > 0) {
    card(notice.message, notice.warning ? tint::kWarning : tint::kText, top, {0.5F, 0}, widest);
  } else if (studio.show_panels && studio.workspace.playback.paused) {
    card("Paused. Space sets time running.", tint::kFaint, top, {0.5F, 0}, widest);
  } else if (studio.pointer.tool().holds_time()) {
    card("Time waits for you.", tint::kFaint, top, {0.5F, 0}, widest);
  }
}

}  // namespace mulli::app
