// The Rules tab: the rules as sentences, the variables, and the challenge.
#include "document/edit/challenge.hpp"
#include "document/edit/edits.hpp"
#include "overlay/rule_overlays.hpp"
#include "ui/rules/rule_panels.hpp"
#include "ui/widgets/field_editor.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

constexpr double kLitFor = 0.25;  ///< a rule that acts for one step stays lit this long, s

void rename_variable(EditorState& editor, std::size_t index, const std::string& name) {
  SetRules edit = rules_edit(editor.document().info(), "rename a variable");
  const std::string old = std::exchange(edit.variables[index].name, name);
  const auto rename = [&](Scope scope, const std::string& found) {
    return scope == Scope::Variable && found == old ? name : found;
  };
  for (RuleDef& rule : edit.rules) rule = internal::renamed(rule, rename, edit.parts);
  editor.edit(edit);
}

void edit_variable(EditorState& editor, std::size_t index) {
  VariableDef variable = editor.document().info().variables[index];
  if (edit_field({"name", &variable.name, "", {}, "One word. The rules follow a change"}, editor.world()))
    return rename_variable(editor, index, variable.name);
  bool changed = false;
  for (const Field& field : internal::variable_fields(variable)) changed |= edit_field(field, editor.world());
  const bool removed = ImGui::Button("Delete the variable");
  if (!changed && !removed) return;
  SetRules edit = rules_edit(editor.document().info(), removed ? "delete a variable" : "edit a variable");
  edit.variables[index] = variable;
  if (removed) edit.variables.erase(edit.variables.begin() + static_cast<std::ptrdiff_t>(index));
  editor.edit(edit);
}

class RulesPage {
 public:
  void operator()(EditorState& editor) {
    if (std::exchange(scene_, editor.scenes_opened) != editor.scenes_opened) open_variable_.reset();
    if (editor.rule_draft) return form_.draw(editor);
    const bool locked = is_locked(editor.document().info());
    if (locked) draw_challenge_form(editor);
    heading("Rules", "run in order before each step");
    heights_.resize(editor.document().info().rules.size(), em(2.5F));
    for (std::size_t i = 0; i < heights_.size(); ++i) draw_rule(editor, i, locked);
    if (heights_.empty())
      wrapped_text("A rule watches a formula, and sets numbers, spawns things or ends a game.", tints().faint);
    if (!locked && ImGui::Button("Add a rule")) editor.write_rule({.actions = {ActionDef{}}}, {});
    draw_variables(editor, locked);
    if (!locked) draw_challenge_form(editor);
  }

 private:
  /// A rule that is out of view only takes the room that it took when it was last drawn.
  void draw_rule(EditorState& editor, std::size_t index, bool locked) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    if (!ImGui::IsRectVisible({width, heights_[index]})) return ImGui::Dummy({width, heights_[index]});
    const internal::RuleRunner& runner = editor.document().rules();
    const RuleDef rule = editor.document().info().rules[index];
    const internal::RuleStatus& status = runner.state().statuses[index];
    const double step = 1.5 / editor.world().settings().rate;
    const bool lit =
        runner.time(editor.world()) - status.acted_at < (rule.trigger == RuleTrigger::When ? kLitFor + step : step);
    const std::string fault = status.fault.empty() ? runner.problem(index) : "Switched off: " + status.fault;
    const ImVec2 end(corner.x + width, corner.y + heights_[index]);
    const bool hovered = !locked && ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, end);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, end, lit ? tints().accent_fill : hovered ? tints().frame : tints().bar, 4);
    if (lit) draw.AddRectFilled(corner, {corner.x + 3, end.y}, tints().accent);
    ImGui::PushID(static_cast<int>(index));
    ImGui::BeginGroup();
    ImGui::SetCursorScreenPos({corner.x + 6, corner.y + 3});
    bool enabled = rule.enabled;
    ImGui::BeginDisabled(locked);
    const bool switched = ImGui::Checkbox("##enabled", &enabled);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginGroup();
    wrapped_text(rule_sentence(rule), rule.enabled && fault.empty() ? tints().text : tints().faint);
    if (!fault.empty()) wrapped_text(fault, tints().warning);
    ImGui::EndGroup();
    const bool on_text = hovered && ImGui::GetMousePos().x >= ImGui::GetItemRectMin().x;
    ImGui::Dummy({0, 0});
    ImGui::EndGroup();
    ImGui::PopID();
    heights_[index] = ImGui::GetItemRectSize().y;
    if (on_text && ImGui::IsMouseClicked(0)) editor.rule_draft = {rule, rule, index};
    if (!switched) return;
    SetRules edit = rules_edit(editor.document().info(), "switch a rule");
    edit.rules[index].enabled = enabled;
    editor.edit(edit);
  }

  void draw_variables(EditorState& editor, bool locked) {
    heading("Variables");
    for (std::size_t i = 0; i < editor.document().info().variables.size(); ++i) {
      const VariableDef& variable = editor.document().info().variables[i];
      ImGui::PushID(static_cast<int>(i));
      const bool open = open_variable_ == i && !locked;
      if (list_row(variable.name, format_variable(editor.document().rules().state().values[i], variable.unit), open))
        open_variable_ = open ? std::nullopt : std::optional(i);
      if (open) edit_variable(editor, i);
      ImGui::PopID();
    }
    if (locked || !ImGui::Button("Add a variable")) return;
    SetRules edit = rules_edit(editor.document().info(), "add a variable");
    std::string name = "variable";
    for (int number = 2; std::ranges::count(edit.variables, name, &VariableDef::name) > 0; ++number)
      name = "variable_" + std::to_string(number);
    open_variable_ = edit.variables.size();
    edit.variables.push_back({name});
    editor.edit(edit);
  }

  RuleForm form_;
  std::vector<float> heights_;  ///< of each rule's row, in UI units
  std::optional<std::size_t> open_variable_;
  std::uint64_t scene_ = 0;  ///< the value of EditorState::scenes_opened in the last frame
};

}  // namespace

Tab rules_tab() { return {"Rules", RulesPage()}; }

}  // namespace mulli::app
