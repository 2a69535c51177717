#pragma once

#include "ui/widgets/font_atlas.hpp"

#include <imgui.h>

#include <string>

namespace mulli::app {

/// The number that is being typed. There is at most one.
struct NumberEntry {
  ImGuiID id = 0;
  int frame = 0;  ///< the last frame in which it was drawn
  std::string text;
  std::string first_text;
  bool wants_focus = false;
  int passed_on_in = -2;  ///< the frame in which Tab was pressed, so that the next number takes over
};

/// A click on a slider, which acts only once it is certain not to be half of a double click.
struct PendingClick {
  ImGuiID id = 0;
  float value = 0;
  double time = 0;      ///< of the release, s
  int frame = 0;        ///< of the release
  int seen_in = 0;      ///< the last frame in which its slider was drawn
  bool urgent = false;  ///< set when a key waits for it to act
};

/// What the widgets keep between frames. Whoever makes an ImGui context owns one, and sets it as the user data.
struct GuiState {
  FontAtlas fonts;
  bool light = false;
  NumberEntry entry;
  PendingClick click;

  /// A widget that is no longer drawn cannot end its entry or its click, so these count only recent ones.
  [[nodiscard]] bool has_entry() const { return entry.id != 0 && entry.frame >= ImGui::GetFrameCount() - 1; }
  [[nodiscard]] bool has_click() const { return click.id != 0 && click.seen_in >= ImGui::GetFrameCount() - 1; }
};

inline GuiState& gui_state() { return *static_cast<GuiState*>(ImGui::GetIO().UserData); }

}  // namespace mulli::app
