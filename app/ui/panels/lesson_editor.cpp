// Writing a lesson: its form in the Lesson tab, and the context menu that makes a slider of a field.
#include "measure/number_format.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/widgets/field_editor.hpp"
#include "ui/widgets/slider.hpp"

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

void set_lesson(EditorState& editor, const char* label, const std::optional<LessonDef>& def) {
  editor.workspace.change_display(label, [&](Display& display) { display.set_lesson(def, editor.document().scene()); });
}

/// Returns the field's usual range, or else one around its value.
Range range_for(const ScalarProperty& property) {
  if (property.field.range.min < property.field.range.max || is_one_of<Choice, bool*>(property.field.value)) return {};
  const double value = std::isfinite(number_in(property)) ? number_in(property) : 0;
  const double reach = nice_ceiling(std::max(2 * std::abs(value), 5.0));
  return {static_cast<float>(-reach), static_cast<float>(reach)};
}

void add_slider(EditorState& editor, const std::string& formula, const ScalarProperty& property) {
  LessonDef def = editor.workspace.display.lesson_def(editor.world()).value_or(LessonDef{});
  std::string label = title_case(property.key.starts_with("shape.") ? property.key.substr(6) : property.key);
  std::ranges::replace(label, '.', ' ');
  if (std::ranges::count(def.sliders, formula, &SliderDef::field) == 0)
    def.sliders.push_back({label, formula, range_for(property)});
  set_lesson(editor, "make a slider", def);
  editor.wanted_tab = "Lesson";
}

bool text_row(const char* label, const char* help, std::string& words, const char* hint = "") {
  form_row(label, help);
  ImGui::PushID(label);
  const bool changed = text_field("##text", words, hint);
  ImGui::PopID();
  return changed;
}

/// Draws a formula with a menu that appends a quantity to it, and with its value or its fault.
bool formula_row(EditorState& editor, const char* label, std::string& formula, const PlotSeries& compiled) {
  ImGui::PushID(label);
  text(label);
  ImGui::SameLine();
  text(format_number(compiled.at(editor.world().step_count()), compiled.formula.unit()), tints().faint);
  ImGui::SetNextItemWidth(-em(2));
  bool changed = text_field("##formula", formula, "A formula, such as sqrt(2 * g * 3)");
  ImGui::SameLine(0, 2);
  if (icon_button(icon::kMore, "Quantities")) ImGui::OpenPopup("quantities");
  tooltip("Add a quantity of the selection or of the world");
  if (ImGui::BeginPopup("quantities")) {
    draw_quantity_menu(editor, [&](const std::string& quantity) {
      formula += quantity;
      changed = true;
    });
    ImGui::EndPopup();
  }
  if (!formula.empty() && !compiled.formula.problem().empty())
    wrapped_text(compiled.formula.problem(), tints().warning);
  ImGui::PopID();
  return changed;
}

/// Draws each item of a list under a button that removes it, and returns whether the list changed.
template <class Item>
bool edit_list(const char* id, std::vector<Item>& items, const std::function<bool(Item&, std::size_t)>& edit_item) {
  std::optional<std::ptrdiff_t> removed;
  bool changed = false;
  ImGui::PushID(id);
  for (std::ptrdiff_t i = 0; i < std::ssize(items); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (icon_button(icon::kClose, "x")) removed = i;
    tooltip("Remove");
    ImGui::SameLine(0, 2);
    ImGui::SetNextItemWidth(-FLT_MIN);
    changed |= edit_item(items[i], i);
    ImGui::PopID();
  }
  ImGui::PopID();
  if (removed) items.erase(items.begin() + *removed);
  return changed || removed;
}

bool edit_text(LessonDef& def) {
  heading("Text");
  const bool changed = edit_list<std::string>("text", def.text, [](std::string& paragraph, std::size_t) {
    const bool typed = text_field("##paragraph", paragraph, "A paragraph");
    if (width_of(paragraph) > ImGui::GetItemRectSize().x - em(1)) wrapped_text(paragraph, tints().faint);
    return typed;
  });
  if (!ImGui::Button("Add a paragraph")) return changed;
  def.text.emplace_back();
  return true;
}

bool edit_sliders(const World& world, LessonDef& def) {
  heading("Sliders");
  const bool changed = edit_list<SliderDef>("sliders", def.sliders, [&](SliderDef& item, std::size_t) {
    const bool named = text_field("##label", item.label, "Label");
    tooltip(item.field);
    return edit_field({"range", &item.range, "", {}, "From 0 to 0 is the field's usual range"}, world) || named;
  });
  wrapped_text("Right-click a field in the Inspector, and choose Make a slider.", tints().faint);
  return changed;
}

bool edit_predictions(EditorState& editor, LessonDef& def) {
  heading("Predictions");
  const Lesson& lesson = editor.workspace.display.lesson.value();
  const bool changed =
      edit_list<PredictionDef>("predictions", def.predictions, [&](PredictionDef& item, std::size_t i) {
        bool typed = text_field("##label", item.label, "What is predicted");
        typed |= text_row("Law", "As a textbook prints it", item.law, "v = √(2·g·h)");
        typed |= formula_row(editor, "Predicted", item.predicted, lesson.predictions[i].predicted);
        if (formula_row(editor, "Measured", item.measured, lesson.predictions[i].measured)) {
          typed = true;
          const std::string unit = CompiledFormula(item.measured, editor.document().scene()).unit();
          if (!unit.empty()) item.unit = unit;
        }
        typed |= text_row("Unit", "Of both values", item.unit);
        form_row("Tolerance", "The relative error within which the two agree");
        return slider("tolerance", item.tolerance, {0.001F, 0.5F}, {}) || typed;
      });
  if (!ImGui::Button("Add a prediction")) return changed;
  def.predictions.emplace_back();
  return true;
}

void edit_scene_fields(EditorState& editor) {
  std::string title = editor.document().info().name;
  if (text_row("Title", "The scene's name", title)) editor.edit(SetSceneField{"name", title});
  bool paused = editor.document().info().paused;
  if (ImGui::Checkbox("It opens paused", &paused)) editor.edit(SetSceneField{"paused", paused});
}

}  // namespace

void draw_field_menu(EditorState& editor, const std::optional<Thing>& thing, const Field& field) {
  const std::string id = "menu of " + std::string(field.key);
  const bool asked = ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right);
  if (asked && !scalar_properties({field}).empty()) ImGui::OpenPopup(id.c_str());
  if (!ImGui::BeginPopup(id.c_str())) return;
  const std::vector<ScalarProperty> properties = scalar_properties({field});
  const std::string owner = thing ? reference_to(editor.world(), *thing) : "world";
  // A field of many numbers, such as a zone, gets a submenu for each action, so that the menu fits in the window.
  const auto items = [&](const std::string& action, const char* link, const auto& act) {
    const bool nested = properties.size() > 4;
    if (nested && !begin_menu(action + link)) return;
    for (const ScalarProperty& property : properties) {
      if (menu_item(nested ? property.key : properties.size() > 1 ? action + link + property.key : action))
        act(property);
    }
    if (nested) ImGui::EndMenu();
  };
  items("Make a slider", " of ", [&](const ScalarProperty& one) { add_slider(editor, owner + "." + one.key, one); });
  ImGui::Separator();
  items("Make a plot", " of ", [&](const ScalarProperty& one) { add_plot(editor, owner + "." + one.key); });
  ImGui::Separator();
  items("Give a formula", " to ", [&](const ScalarProperty& one) {
    editor.try_with_toast([&] { editor.give_formula(thing, one.key, number_in(one)); });
  });
  ImGui::EndPopup();
}

void draw_lesson_editor(EditorState& editor) {
  std::optional<LessonDef> def = editor.workspace.display.lesson_def(editor.world());
  if (!def) {
    wrapped_text("A lesson is a text with sliders for its reader, and predictions that are checked as the scene runs.",
                 tints().faint);
    editor.edits_lesson = ImGui::Button("Write a lesson");
    if (editor.edits_lesson) set_lesson(editor, "write a lesson", LessonDef{.text = {""}});
    return;
  }
  if (accent_button("Done")) editor.edits_lesson = false;
  ImGui::SameLine();
  if (ImGui::Button("Remove the lesson")) return set_lesson(editor, "remove the lesson", std::nullopt);
  ImGui::BeginChild("form");
  edit_scene_fields(editor);
  bool changed = edit_text(*def);
  changed |= edit_sliders(editor.world(), *def);
  changed |= edit_predictions(editor, *def);
  ImGui::EndChild();
  if (changed) set_lesson(editor, "edit the lesson", def);
}

}  // namespace mulli::app
