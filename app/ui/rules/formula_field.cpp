#include "ui/rules/rule_panels.hpp"
#include "ui/widgets/gui.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace mulli::app {
namespace {

/// Is called by ImGui in every frame in which the field has the keyboard, and for Tab and the arrow keys.
int follow_typing(ImGuiInputTextCallbackData* data) {
  FormulaEntry& entry = *static_cast<FormulaEntry*>(data->UserData);
  const std::size_t count = entry.offered.size();
  if (data->EventFlag == ImGuiInputTextFlags_CallbackHistory && count > 0)
    entry.chosen = (entry.chosen + (data->EventKey == ImGuiKey_DownArrow ? 1 : count - 1)) % count;
  if (data->EventFlag == ImGuiInputTextFlags_CallbackCompletion && count > 0) {
    const Completion& chosen = entry.offered[entry.chosen];
    const int replaced = std::min(static_cast<int>(chosen.replaces), data->CursorPos);
    data->DeleteChars(data->CursorPos - replaced, replaced);
    data->InsertChars(data->CursorPos, chosen.text.c_str());
  }
  entry.tabbed = entry.tabbed || (data->EventFlag == ImGuiInputTextFlags_CallbackCompletion && count == 0);
  if (std::exchange(entry.refocus, false))
    data->CursorPos = data->SelectionStart = data->SelectionEnd =
        std::min(static_cast<int>(entry.typed.size()), data->BufTextLen);
  entry.typed.assign(data->Buf, data->CursorPos);
  return 0;
}

/// A click outside the field has taken the keyboard from it, so the text can be changed, and the field is then entered
/// again with the cursor after what was inserted.
void insert_pending(FormulaEntry& entry, std::string& text) {
  const Completion insertion = std::exchange(entry.insertion, std::nullopt).value();
  const std::size_t cursor = std::min(entry.typed.size(), text.size());
  const std::size_t begin = cursor - std::min(insertion.replaces, cursor);
  text.replace(begin, entry.kind == TextKind::Name ? std::string::npos : cursor - begin, insertion.text);
  entry.typed = text.substr(0, begin + insertion.text.size());
  entry.refocus = true;
}

void draw_completions(FormulaEntry& entry) {
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + 2});
  const float height = ImGui::GetFrameHeight() * static_cast<float>(entry.offered.size()) + 8;
  if (ImGui::GetItemRectMax().y + 2 + height > ImGui::GetIO().DisplaySize.y)
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - 2 - height});
  ImGui::SetNextWindowSize({ImGui::GetItemRectSize().x, height});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, tints().popup);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(4, 4));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("completions", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  for (std::size_t i = 0; i < entry.offered.size(); ++i) {
    const Completion& offer = entry.offered[i];
    ImGui::PushID(static_cast<int>(i));
    list_row(offer.text, offer.note, i == entry.chosen);
    if (ImGui::IsItemClicked()) entry.insertion = offer;
    ImGui::PopID();
  }
  ImGui::End();
  ImGui::PopStyleVar(3);
  ImGui::PopStyleColor();
}

}  // namespace

bool formula_field(EditorState& editor, std::string& text, TextKind kind, const char* hint, bool focus) {
  FormulaEntry& entry = editor.formula_entry;
  const ImGuiID id = ImGui::GetID("##formula");
  if (focus) entry = {.id = id, .refocus = true, .kind = kind, .typed = text};
  if (entry.id == id && entry.insertion && !is_typing()) insert_pending(entry, text);
  if (entry.id == id && entry.refocus) activate_text_field(id);
  const bool was_active = entry.id == id && entry.active;
  FormulaEntry other{.id = id, .kind = kind};
  FormulaEntry& own = entry.id == id ? entry : other;
  request_glyphs(text);
  constexpr ImGuiInputTextFlags kFlags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackAlways |
                                         ImGuiInputTextFlags_CallbackHistory | ImGuiInputTextFlags_CallbackCompletion;
  const bool entered = ImGui::InputTextWithHint("##formula", hint, &text, kFlags, follow_typing, &own);
  own.active = ImGui::IsItemActive();
  if (other.active) entry = other;
  if (!own.active && !was_active) return entered;
  if (std::exchange(entry.offered_for, entry.typed) != entry.typed) {
    entry.offered = completions(editor.document().scene(), kind, entry.typed);
    entry.chosen = 0;
  }
  if (!entry.offered.empty() && !entered) draw_completions(entry);
  return entered;
}

}  // namespace mulli::app
