#include "ui/shell/layout.hpp"

#include <algorithm>
#include <cmath>

namespace mulli::app {

Layout::Layout(const glm::vec2& window, bool panels, bool drawer_open) : scene{{0, 0}, window} {
  if (!panels) return;
  tool_bar = {{0, ImGui::GetFrameHeight()}, {window.x, em(3)}};
  status_bar = {{0, window.y - em(1.625F)}, {window.x, em(1.625F)}};
  const float top = tool_bar.corner.y + tool_bar.size.y;
  const float left_width = em(14.5F);
  const float middle = window.x - left_width - em(20);
  const bool narrow = middle < em(45);  // if so, the options bar takes the window's whole width
  options = {{narrow ? 0 : left_width, top}, {narrow ? window.x : middle, em(2.25F)}};
  const float side_top = narrow ? top + options.size.y : top;
  left = {{0, side_top}, {left_width, status_bar.corner.y - side_top}};
  right = {{left_width + middle, side_top}, {em(20), left.size.y}};
  timeline = {{left_width, status_bar.corner.y - em(2.5F)}, {middle, em(2.5F)}};
  const float drawer_height = drawer_open ? std::clamp(std::floor(0.29F * window.y), em(13.25F), em(22)) : 0;
  drawer = {{left_width, timeline.corner.y - drawer_height}, {middle, drawer_height}};
  if (narrow && drawer_open) {  // the drawer then extends under the left panel too
    left.size.y = drawer.corner.y - side_top;
    for (Rect* wide : {&drawer, &timeline}) *wide = {{0, wide->corner.y}, {left_width + middle, wide->size.y}};
  }
  left.size.y -= timeline.size.y;
  spawn = {{0, left.corner.y + left.size.y}, {left_width, timeline.size.y}};
  scene = {{left_width, top + options.size.y}, {middle, drawer.corner.y - top - options.size.y}};
}

void draw_tabs(EditorState& editor, const char* id, const Rect& rect, const std::vector<Tab>& tabs) {
  begin_panel(id, rect, tints().panel, {em(0.625F), em(0.4F)});
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  // Five tabs fit in a side panel only with less padding.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(tabs.size() > 4 ? em(0.35F) : padding.x, padding.y));
  if (ImGui::BeginTabBar("tabs")) {
    for (const Tab& tab : tabs) {
      const bool wanted = editor.wanted_tab == tab.name;
      if (wanted) editor.wanted_tab.clear();
      if (!ImGui::BeginTabItem(tab.name, nullptr, wanted ? ImGuiTabItemFlags_SetSelected : 0)) continue;
      ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, padding);
      ImGui::Spacing();
      ImGui::BeginChild(tab.name);
      tab.draw(editor);
      ImGui::EndChild();
      ImGui::PopStyleVar();
      ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
  }
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace mulli::app
