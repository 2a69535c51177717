// Making a challenge: its goal, its box of parts, and its lock.
#include "assets/presets.hpp"
#include "document/edit/challenge.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/transfer.hpp"
#include "ui/rules/rule_panels.hpp"
#include "ui/widgets/field_editor.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

/// Returns the name under which the scene now has the part.
std::string add_part(EditorState& editor, const std::string& wanted, const SceneSource& source) {
  const std::string text = write_scene(internal::load_part(source));
  SetRules edit = rules_edit(editor.document().info(), "add a part");
  if (const auto same = std::ranges::find(edit.parts, text, &PartDef::text); same != edit.parts.end())
    return same->name;
  std::string name = wanted;
  for (int number = 2; std::ranges::count(edit.parts, name, &PartDef::name) > 0; ++number)
    name = wanted + " " + std::to_string(number);
  edit.parts.push_back({name, text});
  editor.document().edit(edit);
  return name;
}

std::vector<PartDef> parts_in_use(const SceneInfo& info) {
  std::set<std::string> names;
  for (const RuleDef& rule : info.rules) {
    for (const ActionDef& action : rule.actions) names.insert(action.target);
  }
  for (const AllowanceDef& entry : info.challenge ? info.challenge->box : std::vector<AllowanceDef>())
    names.insert(entry.part);
  std::vector<PartDef> used = info.parts;
  std::erase_if(used, [&](const PartDef& part) { return !names.contains(part.name); });
  return used;
}

bool has_action(const SceneInfo& info, ActionType type) {
  return std::ranges::any_of(info.rules, [&](const RuleDef& rule) {
    return rule.enabled && std::ranges::count(rule.actions, type, &ActionDef::type) > 0;
  });
}

void change_challenge(EditorState& editor, const char* label, const std::optional<ChallengeDef>& challenge) {
  SetRules edit = rules_edit(editor.document().info(), label);
  edit.challenge = challenge;
  editor.edit(edit);
}

bool edit_box(EditorState& editor, std::vector<AllowanceDef>& box) {
  bool changed = false;
  for (std::size_t i = 0; i < box.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    const bool removed = icon_button(icon::kClose, "x");
    tooltip("Take it out of the box");
    ImGui::SameLine(0, 2);
    form_row(box[i].part, "How many the player may place");
    changed |= edit_value({"count", &box[i].count, "", {1, 20}}, editor.world()) || removed;
    if (removed) box.erase(box.begin() + static_cast<std::ptrdiff_t>(i));
    ImGui::PopID();
  }
  if (ImGui::Button("Add to the box…")) ImGui::OpenPopup("box");
  if (!ImGui::BeginPopup("box")) return changed;
  std::optional<std::string> chosen = draw_part_menu(editor);
  if (ImGui::BeginMenu("Connectors")) {
    for (const std::string_view word : internal::kConnectorWords) {
      if (menu_item(title_case(word))) chosen = word;
    }
    ImGui::EndMenu();
  }
  ImGui::EndPopup();
  if (!chosen || std::ranges::count(box, *chosen, &AllowanceDef::part) > 0) return changed;
  box.push_back({*chosen});
  return true;
}

void draw_outcome_buttons(EditorState& editor) {
  const SceneInfo& info = editor.document().info();
  if (!has_action(info, ActionType::Win) && ImGui::Button("Add a rule that wins"))
    editor.write_rule({.actions = {ActionDef{.type = ActionType::Win}}}, {});
  if (!has_action(info, ActionType::Lose) && ImGui::Button("Add a time limit"))
    editor.write_rule(
        {.condition = "time > 10", .actions = {ActionDef{.type = ActionType::Lose, .text = "Time is up"}}}, {});
}

}  // namespace

std::optional<std::string> draw_part_menu(EditorState& editor) {
  std::optional<std::string> chosen;
  for (const PartDef& part : editor.document().info().parts) {
    if (menu_item(part.name)) chosen = part.name;
  }
  const std::set<Thing>& selection = editor.document().selection();
  if (menu_item("The selection", {}, false, !selection.empty())) {
    editor.try_with_toast([&] {
      const std::string name = label_of(editor.world(), *selection.begin()) + " copy";
      chosen = add_part(editor, name, {name, write_scene(part_from(editor.document().scene(), selection))});
    });
  }
  const std::vector<PartDef> used = parts_in_use(editor.document().info());
  if (used != editor.document().info().parts && menu_item("Forget the parts that are not used")) {
    SetRules edit = rules_edit(editor.document().info(), "forget parts");
    edit.parts = used;
    editor.edit(edit);
  }
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, em(24)});
  if (!ImGui::BeginMenu("Built-in parts")) return chosen;
  for (const std::string& name : part_names()) {
    if (menu_item(title_case(name))) editor.try_with_toast([&] { chosen = add_part(editor, name, part_source(name)); });
  }
  ImGui::EndMenu();
  return chosen;
}

void draw_challenge_form(EditorState& editor) {
  std::optional<ChallengeDef> challenge = editor.document().info().challenge;
  heading("Challenge", challenge && challenge->locked ? "locked" : "");
  if (!challenge) {
    wrapped_text("A challenge locks the scene, offers a box of parts, and states a goal.", tints().faint);
    if (ImGui::Button("Make a challenge")) change_challenge(editor, "make a challenge", ChallengeDef{.locked = false});
    return;
  }
  if (challenge->locked) {
    challenge->locked = !ImGui::Button("Unlock to edit");
    tooltip("Once unlocked, it counts as solved only when it has been saved and opened again");
    if (challenge->locked) return;
    editor.unlocked_challenge = true;
    return change_challenge(editor, "unlock the challenge", challenge);
  }
  ImGui::SetNextItemWidth(-FLT_MIN);
  bool changed = text_field("##goal", challenge->goal, "The goal: Get the ball into the cup");
  changed |= edit_box(editor, challenge->box);
  if (changed) change_challenge(editor, "edit the challenge", challenge);
  draw_outcome_buttons(editor);
  ImGui::BeginDisabled(!has_action(editor.document().info(), ActionType::Win));
  challenge->locked = accent_button("Lock and try it");
  ImGui::EndDisabled();
  tooltip("It needs a rule that wins. File > Save as a preset then puts it in the gallery");
  ImGui::SameLine();
  if (ImGui::Button("Remove it")) return change_challenge(editor, "remove the challenge", std::nullopt);
  if (!challenge->locked) return;
  editor.document().restart();
  editor.workspace.playback.paused = true;
  editor.unlocked_challenge = true;
  change_challenge(editor, "lock the challenge", challenge);
}

}  // namespace mulli::app
