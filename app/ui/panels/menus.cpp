#include "ui/panels/drawer.hpp"
#include "ui/shell/commands.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

void quality_menu(Studio& studio) {
  if (!ImGui::BeginMenu("Quality")) return;
  const std::array<std::pair<const char*, std::optional<Quality>>, 4> levels{
      {{"Automatic", {}}, {"Low", Quality::Low}, {"Medium", Quality::Medium}, {"High", Quality::High}}};
  for (const auto& [name, level] : levels) {
    if (ImGui::MenuItem(name, nullptr, studio.quality == level)) studio.quality = level;
  }
  ImGui::EndMenu();
}

void command_item(Studio& studio, const Command& item) {
  std::string label = item.name;
  if (label == "Undo") label += " " + studio.document().undo_label();
  if (label == "Redo") label += " " + studio.document().redo_label();
  if (menu_item(label, item.shortcut.text(), item.is_checked(studio), item.is_enabled(studio))) item.execute(studio);
}

void recent_menu(Studio& studio) {
  if (!ImGui::BeginMenu("Open recent")) return;
  const std::vector<std::filesystem::path> files = recent_files(studio.folders);
  if (files.empty()) text("Nothing yet", tint::kFaint);
  for (const std::filesystem::path& file : files) {
    ImGui::PushID(static_cast<int>(&file - files.data()));
    if (menu_item(file.filename().string(), file.parent_path().string())) {
      studio.attempt([&] { studio.offer_to_save([&studio, file] { studio.open_file(file); }); });
    }
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

void menu(Studio& studio, std::string_view name) {
  if (!begin_menu(name)) return;
  for (const Command& item : commands()) {
    if (item.menu != name) continue;
    if (item.starts_group) ImGui::Separator();
    command_item(studio, item);
    if (&item == &command("Open…")) recent_menu(studio);
  }
  if (name == "View") quality_menu(studio);
  ImGui::EndMenu();
}

}  // namespace

void draw_menu_bar(Studio& studio) {
  if (!ImGui::BeginMainMenuBar()) return;
  std::string_view last;
  for (const Command& item : commands()) {
    if (item.menu != last) menu(studio, item.menu);
    last = item.menu;
  }
  const std::string name = studio.document().name();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), std::floor((ImGui::GetWindowWidth() - width_of(name)) / 2)));
  bold_text(name);
  text(studio.document().modified() ? "edited" : "", tint::kFaint);
  ImGui::EndMainMenuBar();
}

bool draw_context_menu(Studio& studio) {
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
                              "Brace",
                              "Material",
                              "",
                              "Select what is tied",
                              "Select all",
                              "Frame the selection"};
  if (std::exchange(studio.wants_context_menu, false)) ImGui::OpenPopup(kPopup);
  if (!ImGui::BeginPopup(kPopup, ImGuiWindowFlags_NoMove)) return false;
  for (const std::string_view name : kItems) {
    if (name.empty()) {
      if (!studio.document().selection().empty()) ImGui::Separator();
    } else if (name == "Material") {
      draw_material_menu(studio);
      if (!studio.document().selection().empty() && ImGui::BeginMenu("Plot")) {
        draw_plot_menu(studio);
        ImGui::EndMenu();
      }
    } else if (command(name).is_enabled(studio)) {
      command_item(studio, command(name));
    }
  }
  ImGui::EndPopup();
  return true;
}

}  // namespace mulli::app
