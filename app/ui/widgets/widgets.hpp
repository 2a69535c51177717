#pragma once

// These widgets show text literally: "%" and "##" have no special meaning. All user text must go through them, never
// straight to ImGui. Only wrapped_text and tooltip break lines; the others show a line break as "↵".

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

/// Begins a panel with a fixed position and size. Always pair it with ImGui::End.
void begin_panel(const char* id, const Rect& rect, ImU32 color, const glm::vec2& padding);

std::string one_line(std::string_view words);
float width_of(std::string_view words);
/// Draws text without advancing ImGui's layout, clipped at `right_edge`.
void draw_text(const ImVec2& at, ImU32 color, std::string_view words, float right_edge);

/// Returns the ImGui draw list that is above the scene and below the panels.
ImDrawList& scene_canvas();
/// Draws one line of text on scene_canvas().
void draw_scene_text(const glm::vec2& at, ImU32 color, std::string_view words, ImFont* font = nullptr);

void text(std::string_view words, ImU32 color = tints().text);
void wrapped_text(std::string_view words, ImU32 color = tints().text);
void bold_text(std::string_view words, ImU32 color = tints().text);
void heading(std::string_view title, std::string_view note = {});
/// Shows a tooltip while the previous item is hovered.
void tooltip(std::string_view words);

/// Starts a form row with a label at the left, and gives the remaining width to the next item.
void form_row(std::string_view label, std::string_view help, std::string_view unit = {});

/// Draws a flat button with an icon, or with its label if the icon font is missing.
bool icon_button(const char* icon, const char* label, bool lit = false);
bool accent_button(const char* label);
/// Draws a button that is highlighted while `lit` is set, as for one of a row of choices.
bool toggle_button(std::string_view label, bool lit, float width = 0);
/// Draws a text field, and returns the result of ImGui::InputText.
bool text_field(const char* id, std::string& words, const char* hint = "", ImGuiInputTextFlags flags = 0);
/// Draws a search field, and returns whether Enter was pressed in it.
bool search_box(std::string& words);
/// Draws a list row with a faint note at its right end, and leaves `room` free after it. A label that does not fit is
/// shown in full in a tooltip.
bool list_row(std::string_view label, std::string_view note, bool selected, float room = 0);

/// These work like ImGui's functions of the same names. Two items with the same label need an ImGui::PushID.
bool menu_item(std::string_view label, std::string_view note = {}, bool checked = false, bool enabled = true);
bool begin_menu(std::string_view label);
bool begin_combo(const char* id, std::string_view shown, ImGuiComboFlags flags = 0);

/// Converts a key to a title: "angular_velocity", "box-stack" and "bvh" become "Angular velocity", "Box stack" and
/// "BVH".
std::string title_case(std::string_view key);

}  // namespace mulli::app
