#include "ui/widgets/theme.hpp"

#include <initializer_list>

namespace mulli::app {
namespace {

void set_colors(ImGuiStyle& style) {
  const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set(tint::kText, {ImGuiCol_Text});
  set(tint::kFaint, {ImGuiCol_TextDisabled});
  set(tint::kPanel, {ImGuiCol_WindowBg});
  set(tint::kBar, {ImGuiCol_MenuBarBg});
  set(IM_COL32(33, 38, 48, 255), {ImGuiCol_PopupBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  set(IM_COL32(50, 57, 70, 255), {ImGuiCol_Border, ImGuiCol_Separator});
  set(IM_COL32(42, 48, 60, 255), {ImGuiCol_FrameBg, ImGuiCol_Button});
  set(IM_COL32(55, 63, 79, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                                  ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
  set(tint::kAccentFill,
      {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TabActive, ImGuiCol_TextSelectedBg});
  set(tint::kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  set(IM_COL32(8, 10, 14, 140), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme() {
  ImGui::GetIO().ConfigDragClickToInputText = true;
  ImGuiStyle& style = ImGui::GetStyle();
  set_colors(style);
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 5};
  style.ItemInnerSpacing = {4, 4};
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 4;
  style.FrameRounding = style.TabRounding = style.ChildRounding = 4;
  style.GrabRounding = 2;
  style.PopupRounding = 6;
  style.DisabledAlpha = 0.4F;
}

}  // namespace mulli::app
