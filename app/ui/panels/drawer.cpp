#include "ui/panels/drawer.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

constexpr float kMinWidth = 43;  ///< a narrower page scrolls sideways, em

}  // namespace

void begin_column(const char* title, float width, std::string_view note) {
  if (ImGui::GetCursorPosY() > 0) ImGui::SameLine(0, em(kColumnGap));
  ImGui::BeginChild(title, {width, 0});
  bold_text(title);
  ImGui::SameLine();
  text(note, tints().faint);
}

void value_row(std::string_view name, std::string_view value, ImU32 color) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float right = at.x + ImGui::GetContentRegionAvail().x;
  ImGui::Dummy({right - at.x, em(1)});
  draw_text(at, tints().faint, name, right - width_of(value) - 4);
  draw_text({std::max(right - width_of(value), at.x), at.y}, color, value, right);
}

void draw_drawer(EditorState& editor, const Rect& rect) {
  struct Page {
    const char* name;
    void (*draw)(EditorState&);
    void (*controls)(EditorState&) = nullptr;
  };
  constexpr std::array<Page, kPanelWords.size()> kPages{{{"Plots", draw_plots, draw_plot_controls},
                                                         {"Energy", draw_energy},
                                                         {"Contact", draw_contact_inspector, draw_contact_controls},
                                                         {"Body", draw_body_readout},
                                                         {"Engine", draw_engine_readout}}};
  std::optional<Panel>& panel = editor.workspace.display.panel;
  editor.workspace.display.axis.reset();
  if (!panel || rect.size.y == 0) return;
  const Page& shown = kPages.at(static_cast<std::size_t>(*panel));
  begin_panel("drawer", rect, tints().panel, {em(0.75F), em(0.4F)});
  for (const Page& page : kPages) {
    if (toggle_button(page.name, &page == &shown)) panel = static_cast<Panel>(&page - kPages.data());
    ImGui::SameLine(0, 2);
  }
  ImGui::SameLine(0, em(1.25F));
  if (shown.controls != nullptr) shown.controls(editor);
  ImGui::SameLine(rect.size.x - em(2.25F));
  if (icon_button(icon::kClose, "Close")) panel.reset();
  tooltip("Close  (G)");
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + 2);
  const bool scrolls = shown.draw != draw_plots && ImGui::GetContentRegionAvail().x < em(kMinWidth);
  if (scrolls) ImGui::SetNextWindowContentSize({em(kMinWidth), 0});
  ImGui::BeginChild(shown.name, {0, 0}, false,
                    ImGuiWindowFlags_NoScrollWithMouse |
                        (scrolls ? ImGuiWindowFlags_HorizontalScrollbar : ImGuiWindowFlags_NoScrollbar));
  shown.draw(editor);
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace mulli::app
