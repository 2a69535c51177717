#include "measure/number_format.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/widgets/field_editor.hpp"
#include "ui/widgets/slider.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

void draw_prediction(const Prediction& prediction, const World& world) {
  const PredictionDef& def = prediction.def;
  const std::uint64_t now = world.step_count();
  const double error = prediction.error_at(now);
  const float right = ImGui::GetContentRegionAvail().x;
  ImGui::Spacing();
  bold_text(def.label);
  const std::string law = def.law.empty() ? prediction.predicted.formula.text(world) : def.law;
  if (ImGui::GetItemRectSize().x + width_of(law) + em(0.75F) < right) ImGui::SameLine(right - width_of(law));
  wrapped_text(law, tints().accent);

  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy({right, em(2.5F)});
  tooltip(fmt::format("Predicted: {}\nMeasured: {}", prediction.predicted.formula.text(world),
                      prediction.measured.formula.text(world)));
  ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + right, at.y + em(2.5F)}, tints().bar, 4);
  const auto cell = [&](float share, const char* title, const std::string& value, ImU32 color) {
    const float x = at.x + em(0.5F) + std::floor(share * right);
    draw_text({x, at.y + 3}, tints().faint, title, at.x + right);
    draw_text({x, at.y + 4 + em(1)}, color, value, at.x + right);
  };
  const double predicted = prediction.predicted.at(now);
  const double measured = prediction.measured.at(now);
  cell(0, "Predicted", format_number(predicted, def.unit), tints().text);
  cell(0.38F, "Measured", std::isnan(measured) ? "waiting…" : format_number(measured, def.unit), tints().text);
  const std::string off = std::isnan(error) ? "–"
                          : predicted == 0  ? format_number(std::abs(error), {}, 1)
                                            : fmt::format("{:.1f}%", 100 * std::abs(error));
  cell(0.77F, "Off by", off,
       std::isnan(error)                  ? tints().faint
       : std::abs(error) <= def.tolerance ? tints().good
                                          : tints().warning);
}

/// The Lesson tab. Its text scrolls, while the sliders and predictions stay visible below it.
class LessonPage {
 public:
  void operator()(EditorState& editor) {
    const std::optional<Lesson>& lesson = editor.workspace.display.lesson;
    if (!lesson || editor.edits_lesson) return draw_lesson_editor(editor);
    const float room = ImGui::GetContentRegionAvail().y;
    ImGui::PushID(static_cast<int>(editor.scenes_opened));
    ImGui::BeginChild("text", {0, std::max(std::min(room - lower_height_, text_height_), em(6))});
    const float right = ImGui::GetContentRegionAvail().x - width_of("Edit") - 2 * ImGui::GetStyle().FramePadding.x;
    ImGui::PushTextWrapPos(right);
    bold_text(editor.document().name());
    ImGui::PopTextWrapPos();
    ImGui::SameLine(right);
    if (ImGui::SmallButton("Edit")) editor.edits_lesson = true;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, em(0.6F)));
    for (const std::string& paragraph : lesson->def.text) wrapped_text(paragraph);
    for (const std::string& problem : editor.workspace.display.problems(editor.world()))
      wrapped_text(problem, tints().warning);
    ImGui::PopStyleVar();
    text_height_ = ImGui::GetCursorPosY();
    ImGui::EndChild();
    ImGui::PopID();
    const float top = ImGui::GetCursorPosY();
    ImGui::Separator();
    for (const LessonSlider& each : lesson->sliders) draw_slider(editor, each);
    for (const Prediction& prediction : lesson->predictions) draw_prediction(prediction, editor.world());
    lower_height_ = ImGui::GetCursorPosY() - top + 1;
  }

 private:
  /// Draws a slider that shows its field's value at time 0. Releasing it restarts the scene with the new value.
  void draw_slider(EditorState& editor, const LessonSlider& shown) {
    const VersionHandle& start = editor.document().timeline().latest_initial_state();
    if (std::exchange(start_, start) != start) at_start_ = std::make_shared<Scene>(build_scene(*start));
    std::optional<double> chosen;
    ImGui::PushID(&shown);
    shown.with_property(at_start_->world, [&](const ScalarProperty& property) {
      form_row(shown.def.label, property.field.help);
      if (is_one_of<Choice, bool*>(property.field.value)) {
        if (edit_value(property.field, at_start_->world)) chosen = number_in(property);
        return;
      }
      const Range range = shown.def.range == Range{} ? property.field.range : shown.def.range;
      const double own =
          std::isnan(number_in(property)) ? shown.field.read({at_start_->world}, nullptr).value : number_in(property);
      float value = dragged_ == &shown ? value_ : static_cast<float>(own);
      if (range.min >= range.max) return text("needs a range", tints().warning);
      if (slider("value", value, range, {property.field.unit})) std::tie(dragged_, value_) = std::pair(&shown, value);
      if (dragged_ != &shown || ImGui::IsMouseDown(0)) return;
      chosen = value_;
      dragged_ = nullptr;
    });
    ImGui::PopID();
    if (!chosen) return;
    editor.pointer.cancel();
    editor.try_with_toast([&] { shown.set(editor.document(), *chosen); });
  }

  VersionHandle start_;
  std::shared_ptr<Scene> at_start_;
  const LessonSlider* dragged_ = nullptr;
  float value_ = 0;  ///< the value of the slider that is being dragged
  float text_height_ = FLT_MAX;
  float lower_height_ = 0;
};

}  // namespace

Tab lesson_tab() { return {"Lesson", LessonPage()}; }

}  // namespace mulli::app
