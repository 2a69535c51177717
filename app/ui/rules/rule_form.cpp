#include "document/edit/edits.hpp"
#include "ui/rules/rule_panels.hpp"

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

using internal::RulePlace;
using Slot = RulePlace::Slot;

constexpr std::array<const char*, internal::kActionWords.size()> kActionTitles{"Set",
                                                                               "Spawn a copy of",
                                                                               "Remove",
                                                                               "Remove what is in",
                                                                               "Break",
                                                                               "Give an impulse to",
                                                                               "Show a message",
                                                                               "Pause",
                                                                               "Win",
                                                                               "Lose"};

ActionDef blank_action(ActionType type) {
  ActionDef action{.type = type};
  if (!internal::vector_key(type).empty()) action.vector = {"0", type == ActionType::Spawn ? "2" : "1", "0"};
  return action;
}

/// Returns where the draft's original is now, since an undo may have moved or removed it. That is the end of the list
/// for a new rule.
std::size_t place_of_original(const RuleDraft& draft, const std::vector<RuleDef>& rules) {
  if (draft.index < rules.size() && rules[draft.index] == draft.original) return draft.index;
  return std::ranges::find_if(rules, [&](const RuleDef& rule) { return rule == draft.original; }) - rules.begin();
}

/// Returns the first word of a formula that could be a variable, but that the scene lacks.
std::optional<std::string> missing_variable(const Scene& scene, const std::string& text) {
  const ThingIndex things(scene);
  const CompiledFormula formula(text);
  for (const Reference& reference : formula.references()) {
    if (reference.scope == Scope::Variable && !things.variable(reference.name) && !things.named(reference.name))
      return reference.name;
  }
  return std::nullopt;
}

void draw_list_buttons(EditorState& editor) {
  RuleDraft& draft = editor.rule_draft.value();
  const std::size_t count = editor.document().info().rules.size();
  const std::size_t index = place_of_original(draft, editor.document().info().rules);
  if (index == count) return;
  for (const auto& [label, other] : {std::pair("Earlier", index - 1), std::pair("Later", index + 1)}) {
    ImGui::BeginDisabled(other >= count);
    if (ImGui::Button(label)) {
      SetRules edit = rules_edit(editor.document().info(), "move a rule");
      std::swap(edit.rules[index], edit.rules[draft.index = other]);
      editor.edit(edit);
    }
    ImGui::EndDisabled();
    tooltip("Rules run in order. This one is number " + std::to_string(index + 1));
    ImGui::SameLine();
  }
  if (!ImGui::Button("Delete the rule")) return;
  SetRules edit = rules_edit(editor.document().info(), "delete a rule");
  edit.rules.erase(edit.rules.begin() + static_cast<std::ptrdiff_t>(index));
  editor.edit(edit);
  editor.rule_draft.reset();
}

}  // namespace

void RuleForm::check(const EditorState& editor) {
  const Document& document = editor.workspace.document;
  const std::tuple version(editor.rule_draft.value().rule, editor.scenes_opened, document.revision());
  if (checked_ == version) return;
  checked_ = version;
  problem_ = internal::check_rule(std::get<RuleDef>(version),
                                  {document.world(), document.info(), document.rules().state().removed});
}

/// A field that is still empty is no mistake to point out.
void RuleForm::show_problem(EditorState& editor, const RulePlace& place, const std::string& text) const {
  if (!problem_ || problem_->place != place || text.empty()) return;
  const bool is_completing = editor.formula_entry.active && !editor.formula_entry.offered.empty();
  wrapped_text(problem_->message, is_completing ? tints().faint : tints().warning);
  if (problem_->message.find("there is no variable") == std::string::npos) return;
  const std::optional<std::string> name = missing_variable(editor.document().scene(), text);
  if (!name || !toggle_button("Add the variable " + *name, false)) return;
  SetRules edit = rules_edit(editor.document().info(), "add a variable");
  edit.variables.push_back({*name});
  editor.edit(edit);
}

void RuleForm::field(EditorState& editor, const RulePlace& place, std::string& text, TextKind kind, const char* hint) {
  std::optional<RulePlace>& focus = editor.rule_draft.value().focus;
  const bool takes_focus = std::exchange(passing_focus_, false) || focus == place;
  if (takes_focus) focus.reset();
  ImGui::PushID(static_cast<int>(4 * static_cast<std::size_t>(place.slot) + place.component));
  ImGui::SetNextItemWidth(-FLT_MIN);
  entered_ |= formula_field(editor, text, kind, hint, takes_focus);
  // The keyboard moves on in the frame after the Tab, or else the next field would act on that Tab too.
  if (tabbed_from_ == place) passing_focus_ = std::exchange(tabbed_from_, std::nullopt).has_value();
  if (std::exchange(editor.formula_entry.tabbed, false)) tabbed_from_ = place;
  show_problem(editor, place, text);
  ImGui::PopID();
}

void RuleForm::vector_fields(EditorState& editor, RulePlace place, std::vector<std::string>& components,
                             const char* unit) {
  components.resize(3);
  for (; place.component < 3; ++place.component) {
    ImGui::AlignTextToFramePadding();
    text(std::string(1, "xyz"[place.component]) + ", " + unit, tints().faint);
    ImGui::SameLine(em(3.5F));
    field(editor, place, components[place.component], TextKind::Formula, "A formula");
  }
}

void RuleForm::action_fields(EditorState& editor, std::size_t index) {
  ActionDef& action = editor.rule_draft.value().rule.actions[index];
  if (action.type == ActionType::Set) {
    field(editor, {Slot::Target, index}, action.target, TextKind::Target, "A variable, or a field: ball.mass");
    ImGui::AlignTextToFramePadding();
    text("to", tints().faint);
    ImGui::SameLine();
    field(editor, {Slot::Formula, index}, action.formula, TextKind::Formula, "A formula");
  }
  if (internal::names_thing(action.type)) field(editor, {Slot::Target, index}, action.target, TextKind::Name, "A name");
  if (internal::has_text(action.type)) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    entered_ |=
        text_field("##text", action.text, "A text, such as Score: {score}", ImGuiInputTextFlags_EnterReturnsTrue);
    show_problem(editor, {Slot::Text, index}, action.text);
  }
  if (action.type == ActionType::Push) vector_fields(editor, {Slot::Vector, index}, action.vector, "N·s");
  if (action.type != ActionType::Spawn) return;
  if (ImGui::Button("Choose a part…")) ImGui::OpenPopup("parts");
  if (ImGui::BeginPopup("parts")) {
    action.target = draw_part_menu(editor).value_or(action.target);
    ImGui::EndPopup();
  }
  vector_fields(editor, {Slot::Vector, index}, action.vector, "m");
  bool moving = !action.velocity.empty();
  if (ImGui::Checkbox("With a velocity", &moving)) action.velocity.assign(moving ? 3 : 0, "0");
  if (moving) vector_fields(editor, {Slot::Velocity, index}, action.velocity, "m/s");
}

/// Puts the rule into the scene, or else moves the keyboard to its first mistake or empty field.
void RuleForm::finish(EditorState& editor) const {
  RuleDraft& draft = editor.rule_draft.value();
  if (problem_) {
    draft.focus = problem_->place;
    return;
  }
  SetRules edit = rules_edit(editor.document().info(), draft.original ? "edit a rule" : "add a rule");
  const std::size_t index = place_of_original(draft, edit.rules);
  edit.rules.resize(std::max(edit.rules.size(), index + 1));
  edit.rules[index] = draft.rule;
  editor.try_with_toast([&] {
    if (edit.rules != editor.document().info().rules) editor.document().edit(edit);
    editor.rule_draft.reset();
  });
}

void RuleForm::draw(EditorState& editor) {
  RuleDef& rule = editor.rule_draft.value().rule;
  entered_ = accent_button("Done");
  tooltip("Put the rule into the scene  (Enter)");
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) return editor.rule_draft.reset();
  check(editor);
  ImGui::Separator();
  if (toggle_button("When", rule.trigger == RuleTrigger::When)) rule.trigger = RuleTrigger::When;
  ImGui::SameLine(0, 2);
  if (toggle_button("While", rule.trigger == RuleTrigger::While)) rule.trigger = RuleTrigger::While;
  ImGui::SameLine();
  text(rule.trigger == RuleTrigger::When ? "once, as this becomes true" : "at every step that this is true",
       tints().faint);
  field(editor, {}, rule.condition, TextKind::Formula, "A condition: touching(ball, floor)");
  for (std::size_t i = 0; i < rule.actions.size(); ++i) {
    ImGui::PushID(static_cast<int>(100 + i));
    ImGui::Separator();
    ImGui::SetNextItemWidth(-em(2));
    auto type = static_cast<int>(rule.actions[i].type);
    if (ImGui::Combo("##type", &type, kActionTitles.data(), kActionTitles.size(), kActionTitles.size()))
      rule.actions[i] = blank_action(static_cast<ActionType>(type));
    ImGui::SameLine(0, 2);
    const bool removed = icon_button(icon::kClose, "x");
    tooltip("Remove this action");
    action_fields(editor, i);
    ImGui::PopID();
    if (removed) rule.actions.erase(rule.actions.begin() + static_cast<std::ptrdiff_t>(i));
  }
  ImGui::Separator();
  if (ImGui::Button("Add an action")) rule.actions.emplace_back();
  check(editor);
  entered_ ? finish(editor) : draw_list_buttons(editor);
}

}  // namespace mulli::app
