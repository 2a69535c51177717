#include "ui/panels/drawer.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

constexpr float kLeastWidth = 43;  ///< of a page of columns, em

}  // namespace

void begin_column(const char* title, float width, std::string_view note) {
  if (ImGui::GetCursorPosY() > 0) ImGui::SameLine(0, em(kColumnGap));
  ImGui::BeginChild(title, {width, 0});
  bold_text(title);
  ImGui::SameLine();
  text(note, tint::kFaint);
}

void value_row(std::string_view name, std::string_view value, ImU32 color) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float right = at.x + ImGui::GetContentRegionAvail().x;
  ImGui::Dummy({right - at.x, em(1)});
  draw_text(at, tint::kFaint, name, right - width_of(value) - 4);
  draw_text({std::max(right - width_of(value), at.x), at.y}, color, value, right);
}

void draw_drawer(Studio& studio, const Rect& rect) {
  struct Sheet {
    const char* name;
    void (*draw)(Studio&);
    void (*controls)(Studio&) = nullptr;
  };
  constexpr std::array<Sheet, kPanelWords.size()> kSheets{{{"Plots", draw_plots, draw_plot_controls},
                                                           {"Energy", draw_energy},
                                                           {"Contact", draw_contact_inspector, draw_contact_controls},
                                                           {"Body", draw_body_readout},
                                                           {"Engine", draw_engine_readout}}};
  std::optional<Panel>& panel = studio.workspace.display.panel;
  studio.workspace.display.axis.reset();
  if (!panel || rect.size.y == 0) return;
  const Sheet& shown = kSheets.at(static_cast<std::size_t>(*panel));
  begin_panel("drawer", rect, tint::kPanel, {em(0.75F), em(0.4F)});
  for (const Sheet& sheet : kSheets) {
    if (chip(sheet.name, &sheet == &shown)) panel = static_cast<Panel>(&sheet - kSheets.data());
    ImGui::SameLine(0, 2);
  }
  ImGui::SameLine(0, em(1.25F));
  if (shown.controls != nullptr) shown.controls(studio);
  ImGui::SameLine(rect.size.x - em(2.25F));
  if (icon_button(icon::kClose, "Close")) panel.reset();
  tip("Close  (G)");
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + 2);
  const bool scrolls = shown.draw != draw_plots && ImGui::GetContentRegionAvail().x < em(kLeastWidth);
  if (scrolls) ImGui::SetNextWindowContentSize({em(kLeastWidth), 0});
  ImGui::BeginChild(shown.name, {0, 0}, false,
                    ImGuiWindowFlags_NoScrollWithMouse |
                        (scrolls ? ImGuiWindowFlags_HorizontalScrollbar : ImGuiWindowFlags_NoScrollbar));
  shown.draw(studio);
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace mulli::app
