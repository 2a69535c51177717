#pragma once

#include "ui/widgets/font_atlas.hpp"

#include <imgui.h>

namespace mulli::app {

struct Tints {
  ImU32 panel, bar, card, popup, frame, hovered, line, grid, axis, text, faint, accent, accent_fill, warning, good;
  bool light;
};

/// Captions and legends keep these colours in either theme, because the overlays' colours need a dark card.
inline constexpr Tints kDarkTints{.panel = IM_COL32(27, 31, 39, 255),
                                  .bar = IM_COL32(21, 24, 31, 255),
                                  .card = IM_COL32(21, 24, 31, 225),
                                  .popup = IM_COL32(33, 38, 48, 255),
                                  .frame = IM_COL32(42, 48, 60, 255),
                                  .hovered = IM_COL32(55, 63, 79, 255),
                                  .line = IM_COL32(50, 57, 70, 255),
                                  .grid = IM_COL32(44, 50, 62, 255),
                                  .axis = IM_COL32(84, 94, 112, 255),
                                  .text = IM_COL32(226, 231, 238, 255),
                                  .faint = IM_COL32(146, 156, 172, 255),
                                  .accent = IM_COL32(86, 180, 233, 255),
                                  .accent_fill = IM_COL32(38, 88, 126, 255),
                                  .warning = IM_COL32(245, 176, 65, 255),
                                  .good = IM_COL32(61, 220, 151, 255),
                                  .light = false};

/// Sets the style of the current ImGui context.
void apply_theme(bool light = false);
/// Returns the colours of the current ImGui context's theme.
const Tints& tints();

/// Converts a multiple of the font height to whole pixels. All UI sizes are given in this unit.
inline float em(float count) { return static_cast<float>(static_cast<int>(count * ImGui::GetFontSize())); }

/// Glyphs of the Fork Awesome icon font.
namespace icon {
inline constexpr const char* kBack = "\uf048";
inline constexpr const char* kChart = "\uf201";
inline constexpr const char* kClose = "\uf00d";
inline constexpr const char* kContacts = "\uf192";
inline constexpr const char* kFile = "\uf0f6";
inline constexpr const char* kFolder = "\uf07b";
inline constexpr const char* kForward = "\uf051";
inline constexpr const char* kFrame = "\uf05b";
inline constexpr const char* kHelp = "\uf059";
inline constexpr const char* kHidden = "\uf070";
inline constexpr const char* kHome = "\uf015";
inline constexpr const char* kLocked = "\uf023";
inline constexpr const char* kMore = "\uf141";
inline constexpr const char* kOpen = "\uf07c";
inline constexpr const char* kPause = "\uf04c";
inline constexpr const char* kPlay = "\uf04b";
inline constexpr const char* kRedo = "\uf01e";
inline constexpr const char* kRestart = "\uf049";
inline constexpr const char* kSave = "\uf0c7";
inline constexpr const char* kTrash = "\uf1f8";
inline constexpr const char* kUndo = "\uf0e2";
inline constexpr const char* kUp = "\uf062";
}  // namespace icon

}  // namespace mulli::app
