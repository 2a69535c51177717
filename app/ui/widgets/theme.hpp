#pragma once

#include "ui/widgets/font_atlas.hpp"

#include <imgui.h>

namespace mulli::app {

void apply_theme();

/// Converts a multiple of the font height to whole pixels. All UI sizes are given in this unit.
inline float em(float count) { return static_cast<float>(static_cast<int>(count * ImGui::GetFontSize())); }

namespace tint {
inline constexpr ImU32 kPanel = IM_COL32(27, 31, 39, 255);
inline constexpr ImU32 kBar = IM_COL32(21, 24, 31, 255);
inline constexpr ImU32 kCard = IM_COL32(21, 24, 31, 225);
inline constexpr ImU32 kText = IM_COL32(226, 231, 238, 255);
inline constexpr ImU32 kFaint = IM_COL32(146, 156, 172, 255);
inline constexpr ImU32 kAccent = IM_COL32(86, 180, 233, 255);
inline constexpr ImU32 kAccentFill = IM_COL32(38, 88, 126, 255);
inline constexpr ImU32 kWarning = IM_COL32(245, 176, 65, 255);
}  // namespace tint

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
inline constexpr const char* kHome = "\uf015";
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
