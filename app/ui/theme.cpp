#include "ui/theme.hpp"

#include "platform/fonts.hpp"

#include <imgui_freetype.h>

#include <array>
#include <initializer_list>

namespace mulli::app {
namespace {

constexpr float kTextHeight = 16;
constexpr float kIconHeight = 13;
/// Latin, Greek, Cyrillic, punctuation, arrows and the minus sign.
constexpr std::array<ImWchar, 13> kTextRanges{0x20,   0x17F,  0x391,  0x3C9,  0x400,  0x45F, 0x2010,
                                              0x2026, 0x2190, 0x2193, 0x2212, 0x2212, 0};
constexpr std::array<ImWchar, 3> kIconRange{0xF000, 0xF1FF, 0};

void add_font(const char* pattern, float height, const ImWchar* ranges, bool merge) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.MergeMode = merge;
  config.SizePixels = height;
  if (const auto file = find_font(pattern)) {
    atlas.AddFontFromFileTTF(file->c_str(), height, &config, ranges);
  } else if (!merge) {
    config.SizePixels *= 13.0F / kTextHeight;  // the size that ImGui's own font is drawn for
    atlas.AddFontDefault(&config);
  }
}

void load_fonts(float density) {
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  add_font("Inter:style=Regular:weight=80:slant=0", kTextHeight * density, kTextRanges.data(), false);
  add_font("forkawesome", kIconHeight * density, kIconRange.data(), true);
  add_font("Inter:weight=180:slant=0", kTextHeight * density, kTextRanges.data(), false);
  io.FontGlobalScale = 1 / density;
}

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

void apply_theme(float density) {
  load_fonts(density);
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

ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts.back(); }

bool has_icons() { return ImGui::GetIO().Fonts->Fonts.front()->FindGlyphNoFallback(0xF04B) != nullptr; }

}  // namespace mulli::app
