#include "ui/commands.hpp"
#include "ui/drawer.hpp"
#include "ui/slider.hpp"

#include <fmt/core.h>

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

void menu_item(Studio& studio, const Command& item) {
  std::string label = item.name;
  if (label == "Undo") label += " " + studio.document().undo_label();
  if (label == "Redo") label += " " + studio.document().redo_label();
  note_letters(label);
  if (ImGui::MenuItem(label.c_str(), item.shortcut.text().c_str(), item.is_checked(studio), item.is_enabled(studio))) {
    item.execute(studio);
  }
}

void recent_menu(Studio& studio) {
  if (!ImGui::BeginMenu("Open recent")) return;
  const std::vector<std::filesystem::path> files = recent_files(studio.folders);
  if (files.empty()) text("Nothing yet", tint::kFaint);
  for (const std::filesystem::path& file : files) {
    note_letters(file.string());
    ImGui::PushID(file.c_str());
    if (ImGui::MenuItem(file.filename().c_str(), file.parent_path().c_str())) {
      studio.attempt([&] { studio.offer_to_save([&studio, file] { studio.open_file(file); }); });
    }
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

void menu(Studio& studio, std::string_view name) {
  if (!ImGui::BeginMenu(std::string(name).c_str())) return;
  for (const Command& item : commands()) {
    if (item.menu != name) continue;
    if (item.starts_group) ImGui::Separator();
    menu_item(studio, item);
    if (&item == &command("Open…")) recent_menu(studio);
  }
  if (name == "View") quality_menu(studio);
  ImGui::EndMenu();
}

/// A button for a command, after the item before it.
void tool(Studio& studio, const char* icon, const char* name, const char* label = nullptr) {
  const Command& action = command(name);
  ImGui::BeginDisabled(!action.is_enabled(studio));
  const bool pressed = icon_button(icon, label != nullptr ? label : name, action.is_checked(studio));
  ImGui::EndDisabled();
  tip(fmt::format("{}  ({})", label != nullptr ? label : name, action.shortcut.text()));
  if (pressed) action.execute(studio);
  ImGui::SameLine(0, 2);
}

void divider(float height) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x + 6, at.y + 4}, {at.x + 7, at.y + height - 4},
                                            ImGui::GetColorU32(ImGuiCol_Separator));
  ImGui::Dummy({13, 0});
  ImGui::SameLine(0, 2);
}

/// An icon, over its name where there is room.
void tool_button(Studio& studio, std::size_t index, const glm::vec2& size) {
  Tool& shown = *studio.pointer.tools()[index];
  const bool lit = &shown == &studio.pointer.tool();
  const glm::vec2 corner(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y);
  ImGui::PushID(&shown);
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? tint::kAccentFill : 0);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ImGui::GetColorU32(lit ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  if (ImGui::Button("##tool", im(size)) && !lit) studio.choose_tool(shown);
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  const std::string key = Shortcut{tool_key(index)}.text();
  tip(key.empty() ? shown.about.tip : fmt::format("{}  ({})", shown.about.tip, key));
  const auto centred = [&](const char* words, float y, ImU32 color) {
    draw_text(im(glm::floor(corner + glm::vec2((size.x - width_of(words)) / 2, y))), color, words, corner.x + size.x);
  };
  const bool named = !has_icons() || size.x >= em(3.3F);
  if (has_icons()) {
    ImGui::PushFont(large_icon_font());
    centred(shown.about.icon, named ? 4 : (size.y - em(1)) / 2, tint::kText);
    ImGui::PopFont();
  }
  if (named)
    centred(shown.about.name, has_icons() ? size.y - em(1.1F) : (size.y - em(1)) / 2, lit ? tint::kText : tint::kFaint);
  ImGui::SameLine(0, 2);
}

void tool_option(const Field& option) {
  ImGui::PushID(option.key.data(), option.key.data() + option.key.size());
  ImGui::SameLine(0, em(1));
  if (const Choice* choice = std::get_if<Choice>(&option.value)) {
    for (std::size_t index = 0; index < choice->words.size(); ++index) {
      if (index > 0) ImGui::SameLine(0, 2);
      if (chip(title_case(choice->words[index]), index == *choice->value))
        *choice->value = static_cast<std::uint8_t>(index);
    }
  } else if (bool* const* flag = std::get_if<bool*>(&option.value)) {
    ImGui::Checkbox(title_case(option.key).c_str(), *flag);
  } else {
    float& value = *std::get<float*>(option.value);
    text(title_case(option.key), tint::kFaint);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(6));
    if (slider("value", value, option.range, option.unit))
      value = std::clamp(value, option.range.min, 10 * option.range.max);
  }
  tip(option.help);
  ImGui::PopID();
}

/// The part of the past that is kept, with a knob to drag through it and a tick at each edit.
void scrubber(Studio& studio, float width) {
  const Timeline& timeline = studio.document().timeline();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float middle = corner.y + ImGui::GetFrameHeight() / 2;
  const auto first = static_cast<double>(timeline.first_step());
  const double span =
      std::max(static_cast<double>(timeline.last_step()) - first, 10.0 * studio.world().settings().rate);
  ImGui::InvisibleButton("scrubber", {width, ImGui::GetFrameHeight()});
  tip("Drag to go back in time");
  if (ImGui::IsItemActive()) {
    studio.workspace.playback.paused = true;
    studio.pointer.cancel();
    const double share = std::clamp((ImGui::GetMousePos().x - corner.x) / width, 0.0F, 1.0F);
    studio.document().seek(std::llround(first + share * span));
  }
  const auto x_of = [&](std::uint64_t step) {
    return corner.x + width * static_cast<float>((static_cast<double>(step) - first) / span);
  };
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto track = [&](float end, ImU32 color) {
    draw.AddRectFilled({corner.x, middle - 2}, {end, middle + 2}, color, 2);
  };
  track(corner.x + width, ImGui::GetColorU32(ImGuiCol_FrameBg));
  track(x_of(timeline.last_step()), tint::kAccentFill);
  track(x_of(timeline.now()), tint::kAccent);
  for (const auto& stamped : timeline.actions()) {
    const float x = std::floor(x_of(stamped->step));
    if (std::holds_alternative<Edit>(stamped->action))
      draw.AddRectFilled({x, middle - 6}, {x + 1, middle + 6}, tint::kFaint);
  }
  draw.AddCircleFilled({x_of(timeline.now()), middle}, 6, tint::kText);
}

void right_aligned(const std::string& words, ImU32 color) {
  ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - width_of(words));
  text(words, color);
}

template <class IdType>
std::string count_of(const World& world, const char* one, const char* many) {
  const std::size_t count = world.all<IdType>().size();
  return count == 0 ? "" : fmt::format("{} {}  ·  ", count, count == 1 ? one : many);
}

}  // namespace

Layout::Layout(const glm::vec2& window, bool panels, bool drawer_open) : scene{{0, 0}, window} {
  if (!panels) return;
  tool_bar = {{0, ImGui::GetFrameHeight()}, {window.x, em(3)}};
  status_bar = {{0, window.y - em(1.625F)}, {window.x, em(1.625F)}};
  const float top = tool_bar.corner.y + tool_bar.size.y;
  const float left_width = em(14.5F);
  const float middle = window.x - left_width - em(20);
  const bool narrow = middle < em(45);  // for a tool's options, which then take the whole width
  options = {{narrow ? 0 : left_width, top}, {narrow ? window.x : middle, em(2.25F)}};
  const float side_top = narrow ? top + options.size.y : top;
  left = {{0, side_top}, {left_width, status_bar.corner.y - side_top}};
  right = {{left_width + middle, side_top}, {em(20), left.size.y}};
  timeline = {{left_width, status_bar.corner.y - em(2.5F)}, {middle, em(2.5F)}};
  const float drawer_height = drawer_open ? std::clamp(std::floor(0.29F * window.y), em(13.25F), em(22)) : 0;
  drawer = {{left_width, timeline.corner.y - drawer_height}, {middle, drawer_height}};
  if (narrow && drawer_open) {  // it takes the lower part of the left panel too
    left.size.y = drawer.corner.y - side_top;
    for (Rect* wide : {&drawer, &timeline}) *wide = {{0, wide->corner.y}, {left_width + middle, wide->size.y}};
  }
  scene = {{left_width, top + options.size.y}, {middle, drawer.corner.y - top - options.size.y}};
}

void draw_menu_bar(Studio& studio) {
  if (!ImGui::BeginMainMenuBar()) return;
  std::string_view last;
  for (const Command& item : commands()) {
    if (item.menu != last) menu(studio, item.menu);
    last = item.menu;
  }
  const std::string name = studio.document().name();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), std::floor((ImGui::GetWindowWidth() - width_of(name)) / 2)));
  bold_text(name.substr(0, name.find('\n')));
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
      menu_item(studio, command(name));
    }
  }
  ImGui::EndPopup();
  return true;
}

void draw_tool_bar(Studio& studio, const Rect& rect) {
  const float margin = em(0.5F);
  const float row = (rect.size.y - ImGui::GetFrameHeight()) / 2;
  const auto small = [&](std::initializer_list<std::pair<const char*, const char*>> buttons) {
    for (const auto& [picture, name] : buttons) {
      ImGui::SetCursorPosY(row);
      tool(studio, picture, name);
    }
  };
  begin_panel("tools", rect, tint::kBar, {margin, 0});
  small({{icon::kOpen, "Open…"},
         {icon::kSave, "Save"},
         {icon::kUndo, "Undo"},
         {icon::kRedo, "Redo"},
         {icon::kTrash, "Delete"}});
  const auto& tools = studio.pointer.tools();
  const float room = rect.size.x - ImGui::GetCursorPosX() - em(9);
  const glm::vec2 size(std::min(em(3.75F), std::floor(room / static_cast<float>(tools.size())) - 2), rect.size.y - 5);
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(),
               std::floor((rect.size.x - (size.x + 4) * static_cast<float>(tools.size())) / 2) - em(2.75F)));
  for (std::size_t index = 0; index < tools.size(); ++index) {
    ImGui::SetCursorPosY(1);
    if (tools[index]->about.starts_group) divider(size.y);
    ImGui::SetCursorPosY(1);
    tool_button(studio, index, size);
  }
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), rect.size.x - em(6)));
  small({{icon::kFrame, "Frame the selection"}, {icon::kContacts, "Contacts"}, {icon::kHelp, "Controls"}});
  ImGui::End();
}

void draw_tool_options(Studio& studio, const Rect& rect) {
  begin_panel("options", rect, tint::kPanel, {em(0.75F), (rect.size.y - ImGui::GetFrameHeight()) / 2});
  Tool& chosen = studio.pointer.tool();
  ImGui::AlignTextToFramePadding();
  bold_text(chosen.about.name);
  ImGui::PushID(&chosen);
  const std::vector<Field> options = chosen.options();
  for (const Field& option : options) tool_option(option);
  for (const char* name : chosen.commands()) {
    ImGui::SameLine(0, em(1));
    ImGui::BeginDisabled(!command(name).is_enabled(studio));
    const bool pressed = ImGui::Button(name);
    ImGui::EndDisabled();
    tip(command(name).shortcut.text());
    if (pressed) command(name).execute(studio);
  }
  ImGui::PopID();
  if (options.empty() && chosen.hint() != chosen.about.tip) {
    ImGui::SameLine(0, em(1));
    text(chosen.about.tip, tint::kFaint);
  }
  ImGui::End();
}

void draw_tabs(Studio& studio, const char* id, const Rect& rect, const std::vector<Tab>& tabs) {
  begin_panel(id, rect, tint::kPanel, {em(0.625F), em(0.4F)});
  if (ImGui::BeginTabBar("tabs")) {
    for (const Tab& tab : tabs) {
      if (tab.offered != nullptr && !tab.offered(studio)) continue;
      const bool wanted = studio.wanted_tab == tab.name;
      if (wanted) studio.wanted_tab.clear();
      if (!ImGui::BeginTabItem(tab.name, nullptr, wanted ? ImGuiTabItemFlags_SetSelected : 0)) continue;
      ImGui::Spacing();
      ImGui::BeginChild(tab.name);
      tab.draw(studio);
      ImGui::EndChild();
      ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
  }
  ImGui::End();
}

void draw_timeline(Studio& studio, const Rect& rect) {
  const bool paused = studio.workspace.playback.paused;
  begin_panel("timeline", rect, tint::kBar, {em(0.75F), (rect.size.y - ImGui::GetFrameHeight()) / 2});
  tool(studio, icon::kRestart, "Restart");
  tool(studio, icon::kBack, "Step back");
  tool(studio, paused ? icon::kPlay : icon::kPause, "Pause", paused ? "Play" : "Pause");
  tool(studio, icon::kForward, "Step forward");
  ImGui::SameLine(0, em(1));
  const std::string plots = has_icons() ? std::string(icon::kChart) + "  Plots" : "Plots";
  const float button = rect.size.x - width_of(plots) - em(1.75F);
  scrubber(studio, std::max(button - ImGui::GetCursorPosX() - em(4.75F), 1.0F));
  const std::string time = fmt::format("{:.2f} s", studio.world().time());
  ImGui::SameLine(button - width_of(time) - em(0.75F));
  text(time);
  ImGui::SameLine(button);
  if (chip(plots, studio.workspace.display.panel.has_value())) command("Plots and readouts").execute(studio);
  tip("Plots, the energy account, the contact inspector and more  (G)");
  ImGui::End();
}

void draw_status_bar(Studio& studio, const Rect& rect) {
  const World& world = studio.world();
  const Playback& playback = studio.workspace.playback;
  begin_panel("status", rect, tint::kBar, {em(0.75F), (rect.size.y - em(1)) / 2});
  text(count_of<BodyId>(world, "body", "bodies") + count_of<ParticleId>(world, "particle", "particles") +
           count_of<LinkId>(world, "link", "links") + count_of<JointId>(world, "joint", "joints") +
           count_of<ClothId>(world, "cloth", "cloths") + count_of<EmitterId>(world, "emitter", "emitters") +
           fmt::format("{} awake", world.stats().awake),
       tint::kFaint);
  if (std::ranges::any_of(world.all<EmitterId>(), [&](EmitterId id) { return world.effects(id).full; })) {
    ImGui::SameLine(0, em(1.5F));
    text("An emitter is at its cap", tint::kWarning);
  }
  if (!playback.paused && playback.pace() < 0.9) {
    ImGui::SameLine(0, em(1.5F));
    text(fmt::format("Heavy scene: time runs at {:.0f}%", 100 * playback.pace()), tint::kWarning);
  }
  if (studio.camcorder.is_recording()) {
    ImGui::SameLine(0, em(1.5F));
    text(fmt::format("Recording, {:.0f} s. F9 stops", studio.camcorder.seconds()), tint::kWarning);
  }
  const std::string frames = playback.paused ? "paused" : fmt::format("{:.0f} frames/s", 1 / playback.frame_seconds());
  right_aligned(fmt::format("grid {:g} m  ·  step {:.2f} ms  ·  {}", studio.workspace.view().grid_spacing(),
                            1000 * playback.step_seconds(), frames),
                tint::kFaint);
  ImGui::End();
}

}  // namespace mulli::app
