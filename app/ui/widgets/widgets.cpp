#include "ui/widgets/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>

namespace mulli::app {
namespace {

constexpr float kLabelWidth = 8.5F;  ///< em
constexpr std::string_view kBreak = "↵";
constexpr std::string_view kNull("\0", 1);  ///< a null byte would end the string for ImGui

std::string replaced(std::string words, std::string_view old, std::string_view fresh) {
  std::string result;
  std::size_t from = 0;
  for (std::size_t at = 0; (at = words.find(old, from)) != std::string::npos; from = at + old.size())
    result.append(words, from, at - from).append(fresh);
  if (from == 0) return words;
  return result.append(words, from);
}

/// Converts text to one line, and requests its glyphs.
std::string shown_line(std::string_view words) {
  std::string line = one_line(words);
  request_glyphs(line);
  return line;
}

/// Escapes text for use as a label. ImGui ends a label at "##" and takes its id from "###" on, so each "#" is followed
/// by "\r", which ImGui does not draw.
std::string as_label(std::string_view words) { return replaced(shown_line(words), "#", "#\r"); }

void put_text(const std::string& words, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopStyleColor();
}

void put_lines(std::string_view words, ImU32 color, float wrap_at) {
  request_glyphs(words);
  ImGui::PushTextWrapPos(wrap_at);
  put_text(replaced(std::string(words), kNull, " "), color);
  ImGui::PopTextWrapPos();
}

}  // namespace

std::string one_line(std::string_view words) {
  return replaced(replaced(std::string(words), "\n", kBreak), kNull, " ");
}

float width_of(std::string_view words) { return ImGui::CalcTextSize(one_line(words).c_str()).x; }

void draw_text(const ImVec2& at, ImU32 color, std::string_view words, float right_edge) {
  const ImVec4 clip(at.x, at.y, right_edge, at.y + ImGui::GetTextLineHeight());
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, ImGui::GetColorU32(color), shown_line(words).c_str(), nullptr, 0,
                                      &clip);
}

bool Rect::contains(const glm::vec2& point) const {
  const glm::vec2 inside = point - corner;
  return inside.x >= 0 && inside.y >= 0 && inside.x < size.x && inside.y < size.y;
}

bool Rect::overlaps(const Rect& other) const {
  return Rect{corner - other.size, size + other.size}.contains(other.corner);
}

ImDrawList& scene_canvas() { return *ImGui::GetBackgroundDrawList(); }

void draw_scene_text(const glm::vec2& at, ImU32 color, std::string_view words, ImFont* font) {
  scene_canvas().AddText(font, em(1), im(at), color, shown_line(words).c_str());
}

ImU32 im(const Color& color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1}); }

void begin_panel(const char* id, const Rect& rect, ImU32 color, const glm::vec2& padding) {
  ImGui::SetNextWindowPos(im(rect.corner));
  ImGui::SetNextWindowSize(im(rect.size));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(padding));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, ImVec2(0, 0));
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

void text(std::string_view words, ImU32 color) { put_text(shown_line(words), color); }

void wrapped_text(std::string_view words, ImU32 color) { put_lines(words, color, 0); }

void bold_text(std::string_view words, ImU32 color) {
  ImGui::PushFont(bold_font());
  text(words, color);
  ImGui::PopFont();
}

void heading(std::string_view title, std::string_view note) {
  if (ImGui::GetCursorPosY() > em(0.5F)) {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
  }
  bold_text(title);
  ImGui::SameLine();
  text(note, tints().faint);
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  put_lines(words, tints().text, em(22));
  ImGui::EndTooltip();
}

void form_row(std::string_view label, std::string_view help, std::string_view unit) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 at(corner.x, corner.y + ImGui::GetStyle().FramePadding.y);
  const float width = std::max(em(kLabelWidth), width_of(label) + (unit.empty() ? 0 : em(0.35F) + width_of(unit)));
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  tooltip(help);
  draw_text(at, tints().text, label, at.x + width);
  draw_text({at.x + width_of(label) + em(0.35F), at.y}, tints().faint, unit, at.x + em(20));
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool icon_button(const char* icon, const char* label, bool lit) {
  const float height = ImGui::GetFrameHeight();
  ImGui::PushID(label);
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? tints().accent_fill : 0);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(has_icons() ? 0 : 4, ImGui::GetStyle().FramePadding.y));
  const bool pressed = has_icons() ? ImGui::Button(icon, {std::floor(1.15F * height), height}) : ImGui::Button(label);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::PopID();
  return pressed;
}

bool accent_button(const char* label) {
  ImGui::PushStyleColor(ImGuiCol_Button, tints().accent_fill);
  const bool pressed = ImGui::Button(label, {std::max(em(5.5F), width_of(label) + em(1)), 0});
  ImGui::PopStyleColor();
  return pressed;
}

bool toggle_button(std::string_view label, bool lit, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? tints().accent_fill : ImGui::GetColorU32(ImGuiCol_FrameBg));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ImGui::GetColorU32(lit ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  const bool pressed = ImGui::Button(as_label(label).c_str(), {width, 0});
  ImGui::PopStyleColor(2);
  return pressed;
}

bool text_field(const char* id, std::string& words, const char* hint, ImGuiInputTextFlags flags) {
  const std::string before = shown_line(words);
  std::string line = before;
  const bool answer = ImGui::InputTextWithHint(id, hint, &line, flags);
  if (line != before) words = words.find('\n') == std::string::npos ? line : replaced(line, kBreak, "\n");
  return answer;
}

bool search_box(std::string& words) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  return text_field("##search", words, "Search",
                    ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
}

bool list_row(std::string_view label, std::string_view note, bool selected, float room) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x - room, 1.0F), ImGui::GetFrameHeight());
  ImGui::PushStyleColor(ImGuiCol_Button, selected ? tints().accent_fill : 0);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        ImGui::GetColorU32(selected ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  const bool pressed = ImGui::Button("##row", size);
  ImGui::PopStyleColor(2);
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float note_x = corner.x + size.x - padding.x - width_of(note);
  draw_text({corner.x + padding.x, corner.y + padding.y}, tints().text, label, note_x - padding.x);
  draw_text({note_x, corner.y + padding.y}, tints().faint, note, corner.x + size.x);
  if (corner.x + 2 * padding.x + width_of(label) > note_x) tooltip(label);
  return pressed;
}

bool menu_item(std::string_view label, std::string_view note, bool checked, bool enabled) {
  return ImGui::MenuItem(as_label(label).c_str(), as_label(note).c_str(), checked, enabled);
}

bool begin_menu(std::string_view label) { return ImGui::BeginMenu(as_label(label).c_str()); }

bool begin_combo(const char* id, std::string_view shown, ImGuiComboFlags flags) {
  return ImGui::BeginCombo(id, as_label(shown).c_str(), flags);
}

std::string title_case(std::string_view key) {
  std::string title(key);
  if (title.empty()) return title;
  std::ranges::replace_if(
      title, [](char c) { return c == '_' || c == '-'; }, ' ');
  const bool initials = title.find_first_of("aeiouy") == std::string::npos;
  for (char& c : std::span(title).first(initials ? title.size() : 1))
    c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return title;
}

}  // namespace mulli::app
