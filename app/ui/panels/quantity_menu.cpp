// The menus from which a quantity or a formula is chosen.
#include "ui/panels/drawer.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

constexpr std::size_t kMaxThingsInMenu = 8;

void quantity_items(const std::vector<Quantity>& all, const std::string& prefix, const ChooseFormula& choose) {
  const bool grouped = all.size() > 12;
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(first, all.end(), [&](const Quantity& q) { return q.group != first->group; });
    if (!grouped || begin_menu(first->group)) {
      for (auto quantity = first; quantity != last; ++quantity) {
        if (menu_item(quantity->key, quantity->unit)) choose(prefix + quantity->key);
      }
      if (grouped) ImGui::EndMenu();
    }
    first = last;
  }
}

}  // namespace

void draw_quantity_menu(EditorState& editor, const ChooseFormula& choose) {
  const World& world = editor.world();
  const std::set<Thing>& selection = editor.document().selection();
  std::size_t listed = 0;
  for (auto thing = selection.begin(); thing != selection.end() && listed++ < kMaxThingsInMenu; ++thing) {
    const std::string label = label_of(world, *thing);
    ImGui::PushID(static_cast<int>(listed));
    const bool alone = selection.size() == 1;
    if (alone) text(label, tints().faint);
    if (alone || begin_menu(label)) {
      quantity_items(quantities_of(world, Scope::Thing, *thing), reference_to(world, *thing) + ".", choose);
      if (!alone) ImGui::EndMenu();
    }
    ImGui::PopID();
  }
  if (selection.empty()) text("Select a thing for its own", tints().faint);
  ImGui::Separator();
  if (!editor.document().info().variables.empty() && ImGui::BeginMenu("The variables")) {
    for (const VariableDef& variable : editor.document().info().variables) {
      if (menu_item(variable.name, variable.unit)) choose(variable.name);
    }
    ImGui::EndMenu();
  }
  constexpr std::array kTitles{"The world", "The energy account", "The engine", "The last impact"};
  for (std::size_t scope = 0; scope < kScopeWords.size(); ++scope) {
    if (!ImGui::BeginMenu(kTitles.at(scope))) continue;
    quantity_items(quantities_of(world, static_cast<Scope>(scope), {}), std::string(kScopeWords.at(scope)) + ".",
                   choose);
    ImGui::EndMenu();
  }
}

void draw_formula_menu(EditorState& editor, const ChooseFormula& choose) {
  draw_quantity_menu(editor, choose);
  ImGui::Separator();
  std::string& typed = editor.typed_formula;
  ImGui::SetNextItemWidth(em(15));
  const bool entered = text_field("##formula", typed, "Or a formula: ball.y - 1", ImGuiInputTextFlags_EnterReturnsTrue);
  if (typed.empty()) return;
  const std::string problem = CompiledFormula(typed, editor.document().scene()).problem();
  ImGui::PushTextWrapPos(em(15.5F));
  text(problem.empty() ? "Enter plots it" : problem, problem.empty() ? tints().faint : tints().warning);
  ImGui::PopTextWrapPos();
  if (!entered) return;
  if (!problem.empty()) return ImGui::SetKeyboardFocusHere(-1);
  choose(std::exchange(typed, {}));
  ImGui::CloseCurrentPopup();
}

}  // namespace mulli::app
