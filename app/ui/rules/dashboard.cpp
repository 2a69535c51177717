#include "document/edit/challenge.hpp"
#include "overlay/rule_overlays.hpp"
#include "tools/add_tool.hpp"
#include "ui/rules/rule_panels.hpp"
#include "ui/shell/commands.hpp"
#include "ui/widgets/slider.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

/// Returns the Connect tool's choice of a kind.
Choice connector_choice(const EditorState& editor) {
  return std::get<Choice>(editor.pointer.named("Connect").options().front().value);
}

bool is_in_hand(const EditorState& editor, const AllowanceDef& entry) {
  if (const auto* adding = dynamic_cast<const AddTool*>(&editor.pointer.tool())) return adding->part() == entry.part;
  const Choice kind = connector_choice(editor);
  return &editor.pointer.tool() == &editor.pointer.named("Connect") && kind.words[*kind.value] == entry.part;
}

void take_from_box(EditorState& editor, const AllowanceDef& entry) {
  if (editor.world().step_count() > 0) command("Restart").execute(editor);
  const std::vector<PartDef>& parts = editor.document().info().parts;
  if (const auto part = std::ranges::find(parts, entry.part, &PartDef::name); part != parts.end())
    return editor.choose_part({part->name, part->text});
  const Choice kind = connector_choice(editor);
  *kind.value = static_cast<std::uint8_t>(std::ranges::find(kind.words, entry.part) - kind.words.begin());
  editor.pointer.choose(editor.pointer.named("Connect"));
}

void draw_box(EditorState& editor) {
  const ChallengeDef challenge = editor.document().info().challenge.value();
  bold_text("Goal");
  wrapped_text(challenge.goal);
  for (const AllowanceDef& entry : challenge.box) {
    const int left = left_in_box(editor.document().scene(), entry);
    const bool in_hand = is_in_hand(editor, entry);
    // The tool that moves parts takes over once the last one is placed.
    if (in_hand && left <= 0) editor.pointer.choose(editor.pointer.named("Arrange"));
    ImGui::PushID(entry.part.c_str());
    ImGui::BeginDisabled(left <= 0);
    const std::string label = title_case(entry.part) + ", " + std::to_string(std::max(left, 0)) + " left";
    if (toggle_button(label, in_hand, -FLT_MIN)) editor.try_with_toast([&] { take_from_box(editor, entry); });
    ImGui::EndDisabled();
    ImGui::PopID();
  }
  const bool started = editor.world().step_count() > 0 || !editor.workspace.playback.paused;
  if (!toggle_button(started ? "Start again" : "Run", true, -FLT_MIN)) return;
  if (started) return command("Restart").execute(editor);
  editor.pointer.choose(*editor.pointer.tools().front());
  editor.workspace.playback.paused = false;
}

/// Returns whether it is a button that is being pressed.
bool draw_widget(EditorState& editor, const VariableDef& variable, double value) {
  const std::string label = title_case(variable.name.find_first_of("aeiouy") == std::string::npos ? "" : variable.name);
  const std::string& shown = label.empty() ? variable.name : label;
  if (variable.show == VariableWidget::Button) {
    toggle_button(shown, value > 0, -FLT_MIN);
    return ImGui::IsItemActive();
  }
  if (variable.show == VariableWidget::Readout) {
    const std::string reading = format_variable(value, variable.unit);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float right = at.x + ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({right - at.x, em(1)});
    draw_text(at, tints().faint, shown, right - width_of(reading) - 4);
    draw_text({std::max(right - width_of(reading), at.x), at.y}, tints().text, reading, right);
    return false;
  }
  text(shown, tints().faint);
  ImGui::SetNextItemWidth(-FLT_MIN);
  auto slid = static_cast<float>(value);
  if (slider("value", slid, variable.range, {variable.unit})) editor.edit(SetVariable{variable.name, slid});
  return false;
}

/// The briefest press lasts for one step, as that of a key does. In a replay the recorded presses stay in effect.
void hold_button(EditorState& editor, const std::string& pressed) {
  const Timeline& timeline = editor.document().timeline();
  if (pressed == timeline.simulation().held_button()) return;
  const bool waits = timeline.now() == editor.button_pressed_at && !editor.workspace.playback.paused;
  if (pressed.empty() && (waits || timeline.now() < timeline.last_step())) return;
  editor.button_pressed_at = timeline.now();
  editor.try_with_toast([&] { editor.document().interact(HoldButton{pressed}); });
}

}  // namespace

void draw_dashboard(EditorState& editor, const Rect& scene) {
  const auto is_shown = [](const VariableDef& variable) { return variable.show != VariableWidget::None; };
  const bool locked = is_locked(editor.document().info());
  editor.dashboard = {};
  if (!locked && std::ranges::none_of(editor.document().info().variables, is_shown)) return;
  const float width = std::min(em(11.5F), scene.size.x / 2);
  ImGui::SetNextWindowPos({scene.corner.x + scene.size.x - em(0.5F) - width, scene.corner.y + em(0.5F)});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, 0.7F * scene.size.y});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, tints().panel);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 6);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(0.625F), em(0.5F)));
  ImGui::Begin("dashboard", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
  if (locked) draw_box(editor);
  std::string pressed;
  for (std::size_t i = 0; i < editor.document().info().variables.size(); ++i) {
    if (!is_shown(editor.document().info().variables[i])) continue;
    const VariableDef variable = editor.document().info().variables[i];
    ImGui::PushID(static_cast<int>(i));
    if (draw_widget(editor, variable, editor.document().rules().state().values[i])) pressed = variable.name;
    ImGui::PopID();
  }
  editor.dashboard = {{ImGui::GetWindowPos().x, ImGui::GetWindowPos().y}, {width, ImGui::GetWindowHeight()}};
  ImGui::End();
  hold_button(editor, pressed);
}

}  // namespace mulli::app
