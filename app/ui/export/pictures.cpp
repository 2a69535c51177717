#include "ui/export/pictures.hpp"

#include "overlay/rule_overlays.hpp"
#include "render/gl.hpp"
#include "ui/canvas/scene_canvas.hpp"
#include "ui/widgets/chart.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

void draw_figure(const Figure& figure) {
  for (std::size_t i = 0; i < figure.curves.size(); ++i) {
    const Figure::Curve& curve = figure.curves[i];
    const std::string label = curve.name + (curve.fit ? " ≈ " + curve.equation : "");
    if (i > 0) ImGui::SameLine(0, em(1));
    if (i > 0 && width_of(label) > ImGui::GetContentRegionAvail().x) ImGui::NewLine();
    text(label, curve_color(i));
  }
  const Chart chart(figure.window, figure.x_title, figure.y_unit);
  for (std::size_t i = 0; i < figure.curves.size(); ++i) {
    chart.line(figure.curves[i].points, curve_color(i));
    if (const std::optional<Fit>& fit = figure.curves[i].fit) chart.dashes(*fit);
  }
}

/// Returns the plots up to the current step.
std::vector<Figure> figures_so_far(const Workspace& workspace) {
  const World& world = workspace.document.world();
  std::vector<Figure> figures;
  for (const Plot& plot : workspace.display.plots) {
    const auto [first, end] = steps_shown(plot, world);
    figures.push_back(figure_of(plot, world, {first, std::min(end, world.step_count() + 1)}));
  }
  return figures;
}

}  // namespace

Pixels figure_picture(PictureGui& gui, const std::vector<Figure>& figures, const glm::ivec2& size, float density) {
  const gl::RenderTarget target(size, 0);
  const glm::vec2 units = glm::vec2(size) / density;
  gui.draw(units, density, [&] {
    scene_canvas().AddRectFilled({0, 0}, im(units + 1.0F), tints().bar);
    const glm::vec2 each(units.x / static_cast<float>(figures.size()), units.y);
    for (std::size_t i = 0; i < figures.size(); ++i) {
      const Rect rect{glm::floor(glm::vec2(each.x * static_cast<float>(i), 0)), each};
      begin_panel(std::to_string(i).c_str(), rect, tints().bar, {em(0.75F), em(0.5F)});
      draw_figure(figures[i]);
      ImGui::End();
    }
  });
  return target.read();
}

/// Annotations and text are scaled up in a large image, so that they keep their relative size.
ScenePictures::ScenePictures(const Style& style)
    : style_(style),
      density_(
          std::max(std::min(static_cast<float>(style.size.x) / 1280, static_cast<float>(style.size.y) / 720), 1.0F)) {
  overlay_renderer_.highlights_selection = style.highlights_selection;
}

PictureGui& ScenePictures::gui() { return gui_ ? *gui_ : gui_.emplace(style_.light); }

Pixels ScenePictures::draw(Workspace& workspace, float blend) {
  const int plot_height = style_.plots && !workspace.display.plots.empty() ? style_.size.y / 3 : 0;
  const glm::ivec2 size = style_.size - glm::ivec2(0, plot_height);
  const Rect rect{{0, 0}, glm::vec2(size) / density_};
  workspace.view_size = rect.size;
  workspace.follow(blend);
  workspace.recorder.update(workspace.document, workspace.display, 0);
  renderer_.draw(overlay_renderer_.paint(workspace, painter_, blend, style_.quality), size);
  Annotations annotations{workspace.view()};
  std::vector<Legend> legends = overlay_renderer_.annotate(workspace, blend, annotations);
  if (const std::optional<Legend> variables = variables_legend(workspace.document)) legends.push_back(*variables);
  if (!legends.empty() || !annotations.paths.empty()) {
    gui().draw(rect.size, density_, [&] {
      draw_paths(annotations, rect);
      draw_labels(annotations, rect, draw_legends(legends, rect));
    });
  }
  Pixels scene = renderer_.read();
  if (plot_height == 0) return scene;
  Pixels whole = figure_picture(gui(), figures_so_far(workspace), {size.x, plot_height}, density_);
  whole.insert(whole.end(), scene.begin(), scene.end());
  return whole;
}

}  // namespace mulli::app
