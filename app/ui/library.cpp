#include "assets/presets.hpp"
#include "document/things.hpp"
#include "ui/panels.hpp"

namespace mulli::app {

Library::Library() : parts_(part_names()) {
  for (const std::string& name : preset_names()) presets_.push_back({name});
}

void Library::draw(Studio& studio, const Rect& rect) {
  begin_panel("library", rect, tint::kPanel, {em(0.5F), em(0.5F)});
  const auto tab = [](const char* name, const auto& content) {
    if (!ImGui::BeginTabItem(name)) return;
    ImGui::BeginChild(name);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 1));
    content();
    ImGui::PopStyleVar();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  if (ImGui::BeginTabBar("tabs")) {
    tab("Presets", [&] { draw_presets(studio); });
    tab("Add", [&] { draw_parts(studio); });
    tab("Outline", [&] { draw_outline(studio); });
    ImGui::EndTabBar();
  }
  ImGui::End();
}

void Library::draw_presets(Studio& studio) {
  for (Preset& preset : presets_) {
    ImGui::PushID(&preset);
    if (list_row(title_case(preset.name), "", preset.name == studio.preset, em(2.1F))) {
      studio.attempt(
          [&] { studio.offer_to_save([&studio, name = preset.name] { studio.open(preset_source(name), {}); }); });
    }
    if (ImGui::IsItemHovered() && !preset.description) {
      preset.description = load_scene(preset_source(preset.name)).info.description;
    }
    tip(preset.description.value_or(""));
    ImGui::SameLine(0, em(0.25F));
    ImGui::PushStyleColor(ImGuiCol_Text, tint::kFaint);
    const bool add = icon_button(icon::kAdd, "+");
    ImGui::PopStyleColor();
    tip("Add it to the present scene");
    if (add) studio.attempt([&] { studio.add(preset_source(preset.name)); });
    ImGui::PopID();
  }
}

void Library::draw_parts(Studio& studio) {
  for (const std::string& name : parts_) {
    ImGui::PushID(&name);
    if (list_row(title_case(name), has_icons() ? icon::kAdd : "+", false)) {
      studio.attempt([&] { studio.select_wholes(studio.add(part_source(name))); });
    }
    ImGui::PopID();
  }
}

void Library::draw_outline(Studio& studio) {
  const std::vector<Thing> things = all_things(studio.world());
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(things.size()));
  while (visible.Step()) {
    for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) {
      const Thing& thing = things[row];
      const std::string_view note = name_of(studio.world(), thing).empty() ? "" : noun_of(thing);
      ImGui::PushID(row);
      if (list_row(label_of(studio.world(), thing), note, studio.document().selection().contains(thing))) {
        studio.document().pick(thing, ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift);
      }
      ImGui::PopID();
    }
  }
}

}  // namespace mulli::app
