#include "ui/panels/drawer.hpp"
#include "ui/shell/commands.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

void quality_menu(EditorState& editor) {
  if (!ImGui::BeginMenu("Quality")) return;
  const std::array<std::pair<const char*, std::optional<Quality>>, 4> levels{
      {{"Automatic", {}}, {"Low", Quality::Low}, {"Medium", Quality::Medium}, {"High", Quality::High}}};
  for (const auto& [name, level] : levels) {
    if (ImGui::MenuItem(name, nullptr, editor.quality == level)) editor.quality = level;
  }
  ImGui::EndMenu();
}

void command_item(EditorState& editor, const Command& item) {
  std::string label = item.name;
  if (label == "Undo") label += " " + editor.document().undo_label();
  if (label == "Redo") label += " " + editor.document().redo_label();
  if (menu_item(label, item.shortcut.text(), item.is_checked(editor), item.is_enabled(editor))) item.execute(editor);
}

void recent_menu(EditorState& editor) {
  if (!ImGui::BeginMenu("Open recent")) return;
  const std::vector<std::filesystem::path> files = recent_files(editor.folders);
  if (files.empty()) text("Nothing yet", tint::kFaint);
  for (const std::filesystem::path& file : files) {
    ImGui::PushID(static_cast<int>(&file - files.data()));
    if (menu_item(file.filename().string(), file.parent_path().string())) {
      editor.try_with_dialog([&] { editor.offer_to_save([&editor, file] { editor.open_file(file); }); });
    }
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

void menu(EditorState& editor, std::string_view name) {
  if (!begin_menu(name)) return;
  for (const Command& item : commands()) {
    if (item.menu != name) continue;
    if (item.starts_group) ImGui::Separator();
    command_item(editor, item);
    if (&item == &command("Open…")) recent_menu(editor);
  }
  if (name == "View") quality_menu(editor);
  ImGui::EndMenu();
}

}  // namespace

void draw_menu_bar(EditorState& editor) {
  if (!ImGui::BeginMainMenuBar()) return;
  std::string_view last;
  for (const Command& item : commands()) {
    if (item.menu != last) menu(editor, item.menu);
    last = item.menu;
  }
  const std::string name = editor.document().name();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), std::floor((ImGui::GetWindowWidth() - width_of(name)) / 2)));
  bold_text(name);
  text(editor.document().modified() ? "edited" : "", tint::kFaint);
  ImGui::EndMainMenuBar();
}

bool draw_context_menu(EditorState& editor) {
  constexpr const char* kPopup = "context";
  constexpr std::array kItems{
      "Duplicate", "Cut",   "Copy",     "Paste", "Delete",           "",           "Fixed in place",     "Weld",
      "Split",     "Brace", "Material", "",      "Select connected", "Select all", "Frame the selection"};
  if (std::exchange(editor.wants_context_menu, false)) ImGui::OpenPopup(kPopup);
  if (!ImGui::BeginPopup(kPopup, ImGuiWindowFlags_NoMove)) return false;
  for (const std::string_view name : kItems) {
    if (name.empty()) {
      if (!editor.document().selection().empty()) ImGui::Separator();
    } else if (name == "Material") {
      draw_material_menu(editor);
      if (!editor.document().selection().empty() && ImGui::BeginMenu("Plot")) {
        draw_plot_menu(editor);
        ImGui::EndMenu();
      }
    } else if (command(name).is_enabled(editor)) {
      command_item(editor, command(name));
    }
  }
  ImGui::EndPopup();
  return true;
}

}  // namespace mulli::app
