#include "ui/widgets/theme.hpp"

#include "ui/widgets/gui_state.hpp"

#include <initializer_list>

namespace mulli::app {
namespace {

constexpr Tints kLightTints{.panel = IM_COL32(243, 245, 248, 255),
                            .bar = IM_COL32(255, 255, 255, 255),
                            .card = IM_COL32(255, 255, 255, 225),
                            .popup = IM_COL32(252, 253, 254, 255),
                            .frame = IM_COL32(225, 230, 237, 255),
                            .hovered = IM_COL32(207, 215, 226, 255),
                            .line = IM_COL32(203, 210, 220, 255),
                            .grid = IM_COL32(226, 230, 236, 255),
                            .axis = IM_COL32(150, 159, 173, 255),
                            .text = IM_COL32(26, 31, 40, 255),
                            .faint = IM_COL32(92, 102, 118, 255),
                            .accent = IM_COL32(0, 104, 170, 255),
                            .accent_fill = IM_COL32(166, 208, 240, 255),
                            .warning = IM_COL32(170, 86, 0, 255),
                            .good = IM_COL32(0, 124, 80, 255),
                            .light = true};

void set_colors(ImGuiStyle& style) {
  const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set(tints().text, {ImGuiCol_Text});
  set(tints().faint, {ImGuiCol_TextDisabled});
  set(tints().panel, {ImGuiCol_WindowBg});
  set(tints().bar, {ImGuiCol_MenuBarBg});
  set(tints().popup, {ImGuiCol_PopupBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  set(tints().line, {ImGuiCol_Border, ImGuiCol_Separator});
  set(tints().frame, {ImGuiCol_FrameBg, ImGuiCol_Button});
  set(tints().hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                        ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
  set(tints().accent_fill,
      {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TabActive, ImGuiCol_TextSelectedBg});
  set(tints().accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
  set(IM_COL32(8, 10, 14, 140), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

const Tints& tints() { return gui_state().light ? kLightTints : kDarkTints; }

void apply_theme(bool light) {
  gui_state().light = light;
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
