// The timeline bar and the status bar.
#include "measure/number_format.hpp"
#include "ui/panels/panels.hpp"
#include "ui/shell/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

/// Draws the scrubber: the stored part of the timeline, with a draggable knob and a tick at each edit.
void scrubber(EditorState& editor, float width) {
  const Timeline& timeline = editor.document().timeline();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float middle = corner.y + ImGui::GetFrameHeight() / 2;
  const auto first = static_cast<double>(timeline.first_step());
  const double span =
      std::max(static_cast<double>(timeline.last_step()) - first, 10.0 * editor.world().settings().rate);
  ImGui::InvisibleButton("scrubber", {width, ImGui::GetFrameHeight()});
  tooltip("Drag to go back in time");
  if (ImGui::IsItemActive()) {
    editor.workspace.playback.paused = true;
    editor.pointer.cancel();
    const double share = std::clamp((ImGui::GetMousePos().x - corner.x) / width, 0.0F, 1.0F);
    editor.document().seek(std::llround(first + share * span));
  }
  const auto x_of = [&](std::uint64_t step) {
    return corner.x + width * static_cast<float>((static_cast<double>(step) - first) / span);
  };
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto track = [&](float end, ImU32 color) {
    draw.AddRectFilled({corner.x, middle - 2}, {end, middle + 2}, color, 2);
  };
  track(corner.x + width, ImGui::GetColorU32(ImGuiCol_FrameBg));
  track(x_of(timeline.last_step()), tints().accent_fill);
  track(x_of(timeline.now()), tints().accent);
  for (const auto& stamped : timeline.actions()) {
    const float x = std::floor(x_of(stamped->step));
    if (std::holds_alternative<Edit>(stamped->action))
      draw.AddRectFilled({x, middle - 6}, {x + 1, middle + 6}, tints().faint);
  }
  draw.AddCircleFilled({x_of(timeline.now()), middle}, 6, tints().text);
}

void right_aligned(const std::string& words, ImU32 color) {
  ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - width_of(words));
  text(words, color);
}

template <class IdType>
std::string count_of(const World& world, const char* one, const char* many) {
  const std::size_t count = world.all<IdType>().size();
  return count == 0 ? "" : format_count(count, one, many) + "  ·  ";
}

/// Says that the last step gave up some exactness, with the details in a tooltip.
void draw_approximations(const Approximations& counts) {
  if (counts == Approximations{}) return;
  std::string details;
  const auto add = [&](std::uint32_t count, const char* one, const char* many, const char* effect) {
    if (count > 0) details += (details.empty() ? "" : "\n") + format_count(count, one, many) + effect;
  };
  add(counts.capped_islands, "deep heap or wide lattice", "deep heaps or wide lattices",
      " at the cap on sub-steps: softer, and quicker to buckle");
  add(counts.overloaded_contacts, "contact", "contacts", " overloaded in a dense heap: deeper overlap");
  add(counts.iterated_joints, "joint or rod", "joints and rods", " in a wide lattice: some stretch under load");
  add(counts.implicit_springs, "spring", "springs", " too stiff to follow: no vibration");
  add(counts.crowded, "thing", "things", " in a crowd on one spot: some overlaps are not yet pushed apart");
  ImGui::SameLine(0, em(1.5F));
  text("Approximate", tints().warning);
  tooltip(details);
}

}  // namespace

void draw_timeline(EditorState& editor, const Rect& rect) {
  const bool paused = editor.workspace.playback.paused;
  begin_panel("timeline", rect, tints().bar, {em(0.75F), (rect.size.y - ImGui::GetFrameHeight()) / 2});
  command_button(editor, icon::kRestart, "Restart");
  command_button(editor, icon::kBack, "Step back");
  command_button(editor, paused ? icon::kPlay : icon::kPause, "Pause", paused ? "Play" : "Pause");
  command_button(editor, icon::kForward, "Step forward");
  ImGui::SameLine(0, em(1));
  const std::string plots = has_icons() ? std::string(icon::kChart) + "  Plots" : "Plots";
  const float button = rect.size.x - width_of(plots) - em(1.75F);
  // The label's width is reserved for the latest time, so that the scrubber does not resize during a drag.
  const Timeline& timeline = editor.document().timeline();
  const auto ahead = static_cast<double>(timeline.last_step() - timeline.now());
  const double latest =
      // An estimate, because the rate may change ahead.
      editor.world().time() + ahead / editor.world().settings().rate;
  const float room = width_of(std::string(fmt::format("{:02.0f}", latest).size(), '0') + ".00 s") + em(1.5F);
  scrubber(editor, std::max(button - ImGui::GetCursorPosX() - room, 1.0F));
  const std::string time = fmt::format("{:.2f} s", editor.world().time());
  ImGui::SameLine(button - width_of(time) - em(0.75F));
  text(time);
  ImGui::SameLine(button);
  if (toggle_button(plots, editor.workspace.display.panel.has_value())) command("Plots and readouts").execute(editor);
  tooltip("Plots, the energy account, the contact inspector and more  (G)");
  ImGui::End();
}

void draw_status_bar(EditorState& editor, const Rect& rect) {
  const World& world = editor.world();
  const Playback& playback = editor.workspace.playback;
  begin_panel("status", rect, tints().bar, {em(0.75F), (rect.size.y - em(1)) / 2});
  text(count_of<BodyId>(world, "body", "bodies") + count_of<ParticleId>(world, "particle", "particles") +
           count_of<LinkId>(world, "link", "links") + count_of<JointId>(world, "joint", "joints") +
           count_of<ClothId>(world, "cloth", "cloths") + count_of<EmitterId>(world, "emitter", "emitters") +
           fmt::format("{} awake", world.stats().awake),
       tints().faint);
  if (std::ranges::any_of(world.all<EmitterId>(), [&](EmitterId id) { return world.effects(id).full; })) {
    ImGui::SameLine(0, em(1.5F));
    text("An emitter is at its cap", tints().warning);
  }
  draw_approximations(world.stats().approximations);
  if (!playback.paused && playback.speed_ratio() < 0.9) {
    ImGui::SameLine(0, em(1.5F));
    text(fmt::format("Heavy scene: time runs at {:.0f}%", 100 * playback.speed_ratio()), tints().warning);
  }
  if (editor.screen_recorder.is_recording()) {
    ImGui::SameLine(0, em(1.5F));
    text(fmt::format("Recording, {:.0f} s. F9 stops", editor.screen_recorder.seconds()), tints().warning);
  }
  const std::string frames = playback.paused ? "paused" : fmt::format("{:.0f} frames/s", 1 / playback.frame_seconds());
  right_aligned(fmt::format("grid {:g} m  ·  step {:.2f} ms  ·  {}", editor.workspace.view().grid_spacing(),
                            1000 * playback.step_seconds(), frames),
                tints().faint);
  ImGui::End();
}

}  // namespace mulli::app
