#pragma once

// Text given to these is shown as it is: no "%" or "##" in a name has a meaning. So whatever a user has written goes
// through them, never straight to ImGui. Only wrapped_text and tip break lines; the rest show a break as "↵".

#include "ui/widgets/theme.hpp"

#include <glm/vec2.hpp>
#include <mulli/math.hpp>

#include <string>
#include <string_view>

namespace mulli::app {

struct Rect {
  glm::vec2 corner{0};  ///< top left
  glm::vec2 size{0};

  [[nodiscard]] bool contains(const glm::vec2& point) const;
  [[nodiscard]] bool overlaps(const Rect& other) const;
};

inline ImVec2 im(const glm::vec2& v) { return {v.x, v.y}; }
ImU32 im(const Color& color);

/// A fixed panel. Always pair it with ImGui::End.
void begin_panel(const char* id, const Rect& rect, ImU32 color, const glm::vec2& padding);

std::string one_line(std::string_view words);
float width_of(std::string_view words);
/// Outside the layout, and cut off at `right_edge`.
void draw_text(const ImVec2& at, ImU32 color, std::string_view words, float right_edge);

/// Over the scene, and under the panels.
ImDrawList& scene_canvas();
/// One line on that.
void draw_scene_text(const glm::vec2& at, ImU32 color, std::string_view words, ImFont* font = nullptr);

void text(std::string_view words, ImU32 color = tint::kText);
void wrapped_text(std::string_view words, ImU32 color = tint::kText);
void bold_text(std::string_view words, ImU32 color = tint::kText);
void heading(std::string_view title, std::string_view note = {});
/// For the item just before it.
void tooltip(std::string_view words);

/// Starts a row of a form: a label at the left, and the rest of the width for the next item.
void form_row(std::string_view label, std::string_view help, std::string_view unit = {});

/// A flat button with an icon, or with its label when the icon font is missing.
bool icon_button(const char* icon, const char* label, bool lit = false);
bool accent_button(const char* label);
/// One of a row of choices.
bool toggle_button(std::string_view label, bool lit);
/// Returns what ImGui::InputText does.
bool text_field(const char* id, std::string& words, const char* hint = "", ImGuiInputTextFlags flags = 0);
/// Returns whether Enter was pressed in it.
bool search_box(std::string& words);
/// A row of a list, with a faint note at its right end, and `room` left free beyond that. A label that does not fit is
/// whole in a tip.
bool list_row(std::string_view label, std::string_view note, bool selected, float room = 0);

/// As ImGui's own. Two with the same label need an ImGui::PushID.
bool menu_item(std::string_view label, std::string_view note = {}, bool checked = false, bool enabled = true);
bool begin_menu(std::string_view label);
bool begin_combo(const char* id, std::string_view shown, ImGuiComboFlags flags = 0);

/// "angular_velocity", "box-stack" and "bvh" become "Angular velocity", "Box stack" and "BVH".
std::string title_case(std::string_view key);

}  // namespace mulli::app
