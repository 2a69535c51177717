#include "ui/panels/drawer.hpp"
#include "ui/widgets/field_editor.hpp"
#include "ui/widgets/slider.hpp"

#include <mulli/internal/info_checks.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

void draw_depth_slider(const Field& field) {
  int& depth = *std::get<int*>(field.value);
  form_row("Depth of cells", "The only depth of the broad phase to show");
  auto value = static_cast<float>(depth);
  if (slider("depth", value, field.range, {"", true}, depth < 0 ? "(all)" : "only"))
    depth = static_cast<int>(std::lround(std::clamp(value, field.range.min, field.range.max)));
}

/// Draws the Show tab, with two checkboxes in each row.
void draw_overlays(EditorState& editor) {
  Display& display = editor.workspace.display;
  std::vector<Field> all = fields(display.overlays);
  all.insert(std::ranges::find(all, "arrow_size", &Field::key),
             {"load", &display.load, "", {}, "Colour links and cloth by how hard they pull or push  (L)"});
  const float half = std::floor(ImGui::GetContentRegionAvail().x / 2);
  bool left = true;
  for (const Field& field : all) {
    if (!field.section.empty()) heading(field.section, field.section == "Engine" ? "" : "of the selection, or of all");
    bool* const* flag = std::get_if<bool*>(&field.value);
    if (field.key == "cell_depth") {
      draw_depth_slider(field);
      continue;
    }
    if (flag == nullptr) {
      edit_field(field, editor.world());
      if (float* const* size = std::get_if<float*>(&field.value))
        **size = std::clamp(**size, internal::kOverlaySizes.min, internal::kOverlaySizes.max);
      left = true;
      continue;
    }
    if (!std::exchange(left, !left)) ImGui::SameLine(half);
    ImGui::Checkbox(title_case(field.key).c_str(), *flag);
    tooltip(field.help);
  }
}

}  // namespace

Tab overlays_tab() { return {"Show", draw_overlays}; }

}  // namespace mulli::app
