#include "ui/panels/drawer.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/slider.hpp"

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
  if (files.empty()) text("Nothing yet", tints().faint);
  for (const std::filesystem::path& file : files) {
    ImGui::PushID(static_cast<int>(&file - files.data()));
    if (menu_item(file.filename().string(), file.parent_path().string())) {
      editor.try_with_dialog([&] { editor.offer_to_save([&editor, file] { editor.open_file(file); }); });
    }
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

void saved_views(EditorState& editor) {
  Workspace& workspace = editor.workspace;
  const std::vector<ViewDef> views = workspace.display.views;
  const auto each_view = [&](const std::function<void(std::ptrdiff_t)>& use) {
    for (std::ptrdiff_t i = 0; i < std::ssize(views); ++i) {
      ImGui::PushID(static_cast<int>(i));
      if (menu_item(views[i].name, {}, views[i].camera == workspace.camera)) use(i);
      ImGui::PopID();
    }
  };
  each_view([&](std::ptrdiff_t i) {
    workspace.stop_following();
    workspace.camera = views[i].camera;
  });
  if (views.empty() || !ImGui::BeginMenu("Remove a view")) return;
  each_view([&](std::ptrdiff_t i) {
    workspace.change_display("remove a view",
                             [&](Display& display) { display.views.erase(display.views.begin() + i); });
  });
  ImGui::EndMenu();
}

void volume_slider(EditorState& editor) {
  float percent = std::round(100 * editor.preferences.volume);
  ImGui::SetNextItemWidth(em(12));
  if (slider("volume", percent, {0, 100}, {"", true}, "% volume"))
    editor.preferences.volume = std::clamp(percent / 100, 0.0F, 1.0F);
}

void submenu(EditorState& editor, std::string_view name) {
  if (!begin_menu(name)) return;
  for (const Command& item : commands()) {
    if (item.submenu != nullptr && item.submenu == name) command_item(editor, item);
  }
  ImGui::EndMenu();
}

void menu(EditorState& editor, std::string_view name) {
  if (!begin_menu(name)) return;
  std::string_view last_submenu;
  for (const Command& item : commands()) {
    if (item.menu != name) continue;
    if (item.starts_group) ImGui::Separator();
    if (item.submenu == nullptr) command_item(editor, item);
    if (item.submenu != nullptr && std::exchange(last_submenu, item.submenu) != item.submenu)
      submenu(editor, item.submenu);
    if (&item == &command("Open…")) recent_menu(editor);
  }
  if (name == "View") quality_menu(editor);
  if (name == "Camera") saved_views(editor);
  if (name == "Settings") volume_slider(editor);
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
  text(editor.document().modified() ? "edited" : "", tints().faint);
  ImGui::EndMainMenuBar();
}

bool draw_context_menu(EditorState& editor) {
  constexpr const char* kPopup = "context";
  constexpr std::array kItems{"Duplicate",
                              "Cut",
                              "Copy",
                              "Paste",
                              "Delete",
                              "",
                              "Fixed in place",
                              "Weld",
                              "Split",
                              "Subtract",
                              "Brace",
                              "Gear together",
                              "Group",
                              "Ungroup",
                              "Save as a part…",
                              "Material",
                              "",
                              "Select connected",
                              "Select all",
                              "Frame the selection",
                              "Follow the selection"};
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
