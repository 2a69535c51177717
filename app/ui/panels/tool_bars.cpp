// The tool bar, and the options bar of the current tool.
#include "ui/panels/panels.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/slider.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

void divider(float height) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x + 6, at.y + 4}, {at.x + 7, at.y + height - 4},
                                            ImGui::GetColorU32(ImGuiCol_Separator));
  ImGui::Dummy({13, 0});
  ImGui::SameLine(0, 2);
}

/// Draws a tool's button: its icon, with its name below if there is room.
void tool_button(EditorState& editor, std::size_t index, const glm::vec2& size) {
  Tool& shown = *editor.pointer.tools()[index];
  const bool lit = &shown == &editor.pointer.tool();
  const glm::vec2 corner(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y);
  ImGui::PushID(&shown);
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? tints().accent_fill : 0);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ImGui::GetColorU32(lit ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  if (ImGui::Button("##tool", im(size)) && !lit) editor.choose_tool(shown);
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  const std::string key = Shortcut{tool_key(index)}.text();
  tooltip(key.empty() ? shown.info.tooltip : fmt::format("{}  ({})", shown.info.tooltip, key));
  const auto centred = [&](const char* words, float y, ImU32 color) {
    draw_text(im(glm::floor(corner + glm::vec2((size.x - width_of(words)) / 2, y))), color, words, corner.x + size.x);
  };
  const bool named = !has_icons() || size.x >= em(3.3F);
  if (has_icons()) {
    ImGui::PushFont(large_icon_font());
    centred(shown.info.icon, named ? 4 : (size.y - em(1)) / 2, tints().text);
    ImGui::PopFont();
  }
  if (named)
    centred(shown.info.name, has_icons() ? size.y - em(1.1F) : (size.y - em(1)) / 2,
            lit ? tints().text : tints().faint);
  ImGui::SameLine(0, 2);
}

void tool_option(const Field& option) {
  ImGui::PushID(option.key.data(), option.key.data() + option.key.size());
  ImGui::SameLine(0, em(1));
  if (const Choice* choice = std::get_if<Choice>(&option.value)) {
    for (std::size_t index = 0; index < choice->words.size(); ++index) {
      if (index > 0) ImGui::SameLine(0, 2);
      if (toggle_button(title_case(choice->words[index]), index == *choice->value))
        *choice->value = static_cast<std::uint8_t>(index);
    }
  } else if (bool* const* flag = std::get_if<bool*>(&option.value)) {
    ImGui::Checkbox(title_case(option.key).c_str(), *flag);
  } else {
    float& value = *std::get<float*>(option.value);
    text(title_case(option.key), tints().faint);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(6));
    if (slider("value", value, option.range, {option.unit}))
      value = std::clamp(value, option.range.min, 10 * option.range.max);
  }
  tooltip(option.help);
  ImGui::PopID();
}

}  // namespace

void command_button(EditorState& editor, const char* icon, const char* name, const char* label) {
  const Command& action = command(name);
  ImGui::BeginDisabled(!action.is_enabled(editor));
  const bool pressed = icon_button(icon, label != nullptr ? label : name, action.is_checked(editor));
  ImGui::EndDisabled();
  tooltip(fmt::format("{}  ({})", label != nullptr ? label : name, action.shortcut.text()));
  if (pressed) action.execute(editor);
  ImGui::SameLine(0, 2);
}

void draw_tool_bar(EditorState& editor, const Rect& rect) {
  const float margin = em(0.5F);
  const float row = (rect.size.y - ImGui::GetFrameHeight()) / 2;
  const auto small = [&](std::initializer_list<std::pair<const char*, const char*>> buttons) {
    for (const auto& [picture, name] : buttons) {
      ImGui::SetCursorPosY(row);
      command_button(editor, picture, name);
    }
  };
  begin_panel("tools", rect, tints().bar, {margin, 0});
  small({{icon::kOpen, "Open…"},
         {icon::kSave, "Save"},
         {icon::kUndo, "Undo"},
         {icon::kRedo, "Redo"},
         {icon::kTrash, "Delete"}});
  const auto& tools = editor.pointer.tools();
  const float room = rect.size.x - ImGui::GetCursorPosX() - em(9);
  const glm::vec2 size(std::min(em(3.75F), std::floor(room / static_cast<float>(tools.size())) - 2), rect.size.y - 5);
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(),
               std::floor((rect.size.x - (size.x + 4) * static_cast<float>(tools.size())) / 2) - em(2.75F)));
  for (std::size_t index = 0; index < tools.size(); ++index) {
    ImGui::SetCursorPosY(1);
    if (tools[index]->info.starts_group) divider(size.y);
    ImGui::SetCursorPosY(1);
    tool_button(editor, index, size);
  }
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), rect.size.x - em(6)));
  small({{icon::kFrame, "Frame the selection"}, {icon::kContacts, "Contacts"}, {icon::kHelp, "Controls"}});
  ImGui::End();
}

void draw_tool_options(EditorState& editor, const Rect& rect) {
  begin_panel("options", rect, tints().panel, {em(0.75F), (rect.size.y - ImGui::GetFrameHeight()) / 2});
  Tool& chosen = editor.pointer.tool();
  ImGui::AlignTextToFramePadding();
  bold_text(chosen.info.name);
  ImGui::PushID(&chosen);
  const std::vector<Field> options = chosen.options();
  for (const Field& option : options) tool_option(option);
  for (const char* name : chosen.commands()) {
    ImGui::SameLine(0, em(1));
    ImGui::BeginDisabled(!command(name).is_enabled(editor));
    const bool pressed = ImGui::Button(name);
    ImGui::EndDisabled();
    tooltip(command(name).shortcut.text());
    if (pressed) command(name).execute(editor);
  }
  ImGui::PopID();
  if (options.empty() && chosen.hint() != chosen.info.tooltip) {
    ImGui::SameLine(0, em(1));
    text(chosen.info.tooltip, tints().faint);
  }
  ImGui::End();
}

}  // namespace mulli::app
