#include "document/things.hpp"
#include "draw/overlays.hpp"
#include "draw/palette.hpp"
#include "ui/panels.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mulli::app {
namespace {

/// More numbers than this would hide the scene.
constexpr std::size_t kMostLabels = 16;

ImDrawList& canvas() { return *ImGui::GetBackgroundDrawList(); }

glm::vec2 card_padding() { return {em(0.75F), em(0.5F)}; }

/// Text on a dark card. `pivot` is the share of the card's size that lies before `anchor`.
void card(const std::string& words, ImU32 color, const glm::vec2& anchor, const glm::vec2& pivot, float widest) {
  const float wrap = widest - 2 * card_padding().x;
  const ImVec2 measured = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap);
  const glm::vec2 size = glm::vec2(measured.x, measured.y) + 2.0F * card_padding();
  const glm::vec2 corner = glm::floor(anchor - pivot * size);
  canvas().AddRectFilled(im(corner), im(corner + size), tint::kCard, 6);
  canvas().AddText(nullptr, 0, im(corner + card_padding()), color, words.c_str(), nullptr, wrap);
}

void contact_legend(const std::vector<ContactPoint>& contacts, const glm::vec2& corner) {
  float deepest = 0;
  for (const ContactPoint& contact : contacts) deepest = std::max(deepest, contact.depth);
  const float line = em(1.25F);
  canvas().AddRectFilled(im(corner), im(corner + glm::vec2(em(8.5F), 5 * line) + 2.0F * card_padding()), tint::kCard,
                         6);
  glm::vec2 at = corner + card_padding();
  const std::string count = fmt::format("{} contact{}", contacts.size(), contacts.size() == 1 ? "" : "s");
  canvas().AddText(bold_font(), em(1), im(at), tint::kText, count.c_str());
  at.y += line;
  canvas().AddText(im(at), tint::kFaint, fmt::format("deepest {:.2f} mm", 1000 * deepest).c_str());
  const auto key = [&](const Color& color, const std::string& meaning) {
    at.y += line;
    canvas().AddCircleFilled(im(at + glm::vec2(em(0.3F), em(0.5F))), 3.5F, im(color));
    canvas().AddText(im(at + glm::vec2(em(1), 0)), tint::kText, meaning.c_str());
  };
  key(palette::kContactGap, "about to touch");
  key(palette::kContactTouch, "touching");
  key(palette::kContactDeep, fmt::format("over {:g} mm deep", 1000 * kDeepContact));
}

/// Of the selection's contacts, or of all when nothing is selected.
void depth_labels(const Studio& studio, std::vector<ContactPoint> contacts, const Rect& scene) {
  const std::set<Thing>& selection = studio.workspace.document.selection();
  std::erase_if(contacts, [&](const ContactPoint& contact) {
    return !selection.empty() && !selection.contains(owner(contact.a)) && !selection.contains(owner(contact.b));
  });
  if (contacts.size() > kMostLabels) return;
  for (const ContactPoint& contact : contacts) {
    const std::optional<glm::vec2> pixel = studio.workspace.view().project(contact.position);
    if (!pixel) continue;
    const std::string label = fmt::format("{:.2f} mm", 1000 * contact.depth);
    const glm::vec2 at = glm::floor(scene.corner + *pixel + glm::vec2(em(0.6F), 0));
    canvas().AddRectFilled(im(at - glm::vec2(3, 0)), im(at + glm::vec2(width_of(label) + 3, em(1))), tint::kCard, 3);
    canvas().AddText(im(at), tint::kText, label.c_str());
  }
}

}  // namespace

void draw_captions(const Studio& studio, const std::vector<ContactPoint>& contacts, const Rect& scene) {
  const float margin = em(0.75F);
  const float widest = std::min(scene.size.x - 2 * margin, em(42));
  if (studio.show_contacts) {
    depth_labels(studio, contacts, scene);
    contact_legend(contacts, scene.corner + margin);
  }
  const std::string& description = studio.workspace.document.info().description;
  if (studio.show_panels && studio.show_description && !description.empty()) {
    card(description, tint::kText, scene.corner + glm::vec2(scene.size.x / 2, scene.size.y - margin), {0.5F, 1},
         widest);
  }
  if (const Notice& notice = studio.notice; notice.seconds_left > 0) {
    const glm::vec2 top = scene.corner + glm::vec2(scene.size.x / 2, margin);
    card(notice.message, notice.warning ? tint::kWarning : tint::kText, top, {0.5F, 0}, widest);
  }
}

}  // namespace mulli::app
