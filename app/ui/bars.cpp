#include "ui/commands.hpp"
#include "ui/panels.hpp"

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

void menu(Studio& studio, std::string_view name) {
  if (!ImGui::BeginMenu(name.data())) return;
  for (const Command& item : commands()) {
    if (item.menu != name) continue;
    if (item.starts_group) ImGui::Separator();
    if (ImGui::MenuItem(item.name, item.shortcut.text().c_str(), item.is_checked(studio), item.is_enabled(studio))) {
      item.execute(studio);
    }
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

void divider() {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x + 6, at.y + 4}, {at.x + 7, at.y + ImGui::GetFrameHeight() - 4},
                                            ImGui::GetColorU32(ImGuiCol_Separator));
  ImGui::Dummy({13, 0});
  ImGui::SameLine(0, 2);
}

/// The part of the past that is kept, with a knob to drag through it.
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

Layout::Layout(const glm::vec2& window, bool panels) : scene{{0, 0}, window} {
  if (!panels) return;
  tool_bar = {{0, ImGui::GetFrameHeight()}, {window.x, em(2.25F)}};
  status_bar = {{0, window.y - em(1.625F)}, {window.x, em(1.625F)}};
  const float top = tool_bar.corner.y + tool_bar.size.y;
  const float height = status_bar.corner.y - top;
  left = {{0, top}, {em(13), height}};
  right = {{window.x - em(20.5F), top}, {em(20.5F), height}};
  const float middle = right.corner.x - left.size.x;
  timeline = {{left.size.x, top + height - em(2.625F)}, {middle, em(2.625F)}};
  scene = {{left.size.x, top}, {middle, height - timeline.size.y}};
}

void draw_menu_bar(Studio& studio) {
  if (!ImGui::BeginMainMenuBar()) return;
  std::string_view last;
  for (const Command& item : commands()) {
    if (item.menu != last) menu(studio, item.menu);
    last = item.menu;
  }
  ImGui::EndMainMenuBar();
}

void draw_tool_bar(Studio& studio, const Rect& rect) {
  begin_panel("tools", rect, tint::kBar, {em(0.5F), (rect.size.y - ImGui::GetFrameHeight()) / 2});
  tool(studio, icon::kOpen, "Open…");
  tool(studio, icon::kSave, "Save");
  divider();
  tool(studio, icon::kUndo, "Undo");
  tool(studio, icon::kRedo, "Redo");
  tool(studio, icon::kTrash, "Delete");
  divider();
  tool(studio, icon::kFrame, "Frame the selection");
  tool(studio, icon::kContacts, "Contacts");
  divider();
  tool(studio, icon::kHelp, "Controls");
  const std::string name = studio.document().name();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), std::floor((rect.size.x - width_of(name)) / 2)));
  bold_text(name.substr(0, name.find('\n')));
  ImGui::SameLine();
  text(studio.document().modified() ? "edited" : "", tint::kFaint);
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
  scrubber(studio, std::max(ImGui::GetContentRegionAvail().x - em(4.5F), 1.0F));
  right_aligned(fmt::format("{:.2f} s", studio.world().time()), tint::kText);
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
  if (!playback.paused && playback.pace() < 0.9) {
    ImGui::SameLine(0, em(1.5F));
    text(fmt::format("Heavy scene: time runs at {:.0f}%", 100 * playback.pace()), tint::kWarning);
  }
  const std::string frames = playback.paused ? "paused" : fmt::format("{:.0f} frames/s", 1 / playback.frame_seconds());
  right_aligned(fmt::format("grid {:g} m  ·  step {:.2f} ms  ·  {}", studio.workspace.view().grid_spacing(),
                            1000 * playback.step_seconds(), frames),
                tint::kFaint);
  ImGui::End();
}

}  // namespace mulli::app
