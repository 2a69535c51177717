#include "measure/csv.hpp"
#include "measure/number_format.hpp"
#include "ui/export/pictures.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/widgets/chart.hpp"

#include <mulli/internal/replace_file.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr double kNoise = 1e-9;

void change_plots(EditorState& editor, const char* label, const std::function<void()>& change) {
  editor.workspace.change_display(label, [&](Display& /*display*/) { change(); });
}

using Write = std::function<void(const std::filesystem::path&)>;

void export_as(EditorState& editor, const std::string& extension, const Write& write) {
  const auto save = [&editor, write](const std::filesystem::path& path) {
    write(path);
    editor.notify("Saved " + path.filename().string());
  };
  editor.dialogs.show(FileBrowser(FileBrowser::Purpose::Write, "Export the plot",
                                  editor.document().file().parent_path() / ("plot" + extension), save, extension));
}

void export_items(EditorState& editor, const Plot& plot) {
  const World& world = editor.world();
  const auto text_writer = [](const std::string& bytes) -> Write {
    return [bytes](const std::filesystem::path& path) { internal::replace_file(path, bytes); };
  };
  const auto figure = [&] { return figure_of(plot, world, steps_shown(plot, world)); };
  if (ImGui::MenuItem("Export as CSV…")) export_as(editor, ".csv", text_writer(kByteOrderMark + plot.csv(world)));
  if (ImGui::MenuItem("Export as SVG…")) export_as(editor, ".svg", text_writer(figure_svg(figure())));
  if (!ImGui::MenuItem("Export as PNG…")) return;
  export_as(editor, ".png", [shown = figure()](const std::filesystem::path& path) {
    constexpr glm::ivec2 kSize{1600, 1000};  // pixels
    PictureGui gui(true);
    write_png(path, kSize, figure_picture(gui, {shown}, kSize, 2));
  });
}

void name_menu(EditorState& editor, Plot& plot) {
  if (!ImGui::BeginMenu("Name the curves")) return;
  for (PlotSeries& curve : plot.y) {
    std::string name = curve.name;
    ImGui::PushID(&curve);
    ImGui::SetNextItemWidth(em(15));
    if (text_field("##name", name, one_line(curve.formula.text(editor.world())).c_str()))
      change_plots(editor, "name a curve", [&] { curve.name = name; });
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

void fit_menu(EditorState& editor, Plot& plot) {
  if (!ImGui::BeginMenu("Fit")) return;
  constexpr std::array kFits{std::pair(CurveFit::None, "Nothing"), std::pair(CurveFit::Line, "A line"),
                             std::pair(CurveFit::Parabola, "A parabola")};
  for (const auto& [kind, name] : kFits) {
    if (ImGui::MenuItem(name, nullptr, plot.fit == kind))
      change_plots(editor, "fit", [&plot, fit = kind] { plot.fit = fit; });
  }
  text("To what is in view: zoom to choose", tints().faint);
  ImGui::EndMenu();
}

/// Draws a plot's menu, and returns whether the user chose to remove the plot.
bool plot_menu(EditorState& editor, Plot& plot) {
  const World& world = editor.world();
  if (ImGui::BeginMenu("Add a curve")) {
    draw_formula_menu(editor, [&](const std::string& formula) {
      change_plots(editor, "add a curve", [&] { plot.y.push_back({{formula, world}}); });
      plot.window.reset();
    });
    ImGui::EndMenu();
  }
  if (ImGui::BeginMenu("Plot against")) {
    const ChooseFormula against = [&](const std::string& formula) {
      change_plots(editor, "change an axis", [&] { plot.x = {{formula, world}}; });
      plot.window.reset();
    };
    if (ImGui::MenuItem("Time", nullptr, plot.x.formula.is_time())) against("time");
    ImGui::Separator();
    draw_formula_menu(editor, against);
    ImGui::EndMenu();
  }
  name_menu(editor, plot);
  fit_menu(editor, plot);
  if (ImGui::MenuItem("Show all", "Right click", false, plot.window.has_value())) plot.window.reset();
  ImGui::Separator();
  export_items(editor, plot);
  ImGui::Separator();
  return ImGui::MenuItem("Remove the plot");
}

/// Draws each curve's name and current value, wrapped into rows. A click on one removes the curve.
void draw_curve_legend(EditorState& editor, Plot& plot, float width) {
  const float left = ImGui::GetCursorPosX();
  std::optional<std::size_t> removed;
  for (std::size_t i = 0; i < plot.y.size(); ++i) {
    const CompiledFormula& formula = plot.y[i].formula;
    const std::string name = plot.y[i].title(editor.world());
    const double now = plot.y[i].at(editor.world().step_count());
    const std::string value = formula.problem().empty() ? format_number(std::abs(now) < kNoise ? 0 : now, {}, 3) : "?";
    const float own = std::min(width_of(name) + em(3.9F), width);
    if (i > 0) ImGui::SameLine(0, 0);
    if (i > 0 && ImGui::GetCursorPosX() + own > left + width) ImGui::NewLine();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::InvisibleButton("curve", {own, em(1)})) removed = i;
    ImGui::PopID();
    tooltip(formula.text(editor.world()) + (formula.problem().empty() ? "" : ": " + formula.problem()) +
            "\nClick to remove this curve");
    draw_text(at, formula.problem().empty() ? curve_color(i) : tints().warning, name, at.x + own - em(3.6F));
    draw_text({at.x + own - em(3.55F), at.y}, tints().text, value, at.x + own + em(1));
  }
  if (plot.y.empty()) ImGui::Dummy({1, em(1)});
  if (!removed) return;
  change_plots(editor, "remove a curve", [&] { plot.y.erase(plot.y.begin() + static_cast<std::ptrdiff_t>(*removed)); });
}

std::uint64_t nearest_step(const Plot& plot, const Chart& chart, std::uint64_t first, std::uint64_t end) {
  const glm::vec2 pointer = chart.pixel_of(chart.pointed());
  std::pair<float, std::uint64_t> best(INFINITY, first);
  for (std::uint64_t step = first; step < end; ++step) {
    for (const PlotSeries& probe : plot.y) {
      const glm::dvec2 point(plot.x.at(step), plot.x.formula.is_time() ? chart.pointed().y : probe.at(step));
      if (!std::isnan(point.x + point.y)) best = std::min(best, {glm::distance(chart.pixel_of(point), pointer), step});
    }
  }
  return best.second;
}

std::string values_at(const Plot& plot, const World& world, std::uint64_t step) {
  const auto line = [&](const PlotSeries& probe) {
    return probe.title(world) + " = " + format_number(probe.at(step), probe.formula.unit(), 5) + "\n";
  };
  std::string words = line(plot.x);
  for (const PlotSeries& probe : plot.y) words += line(probe);
  return words;
}

void draw_curves(const Chart& chart, const Figure& figure, std::size_t now) {
  for (std::size_t i = 0; i < figure.curves.size(); ++i) {
    const std::span<const glm::dvec2> points = figure.curves[i].points;
    chart.line(points.subspan(std::min(now, points.size())),
               (curve_color(i) & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 100));
    chart.line(points.first(std::min(now + 1, points.size())), curve_color(i));
    if (now < points.size()) chart.dot(points[now], curve_color(i));
    if (const std::optional<Fit>& fit = figure.curves[i].fit) chart.dashes(*fit);
  }
}

void draw_chart(EditorState& editor, Plot& plot) {
  const World& world = editor.world();
  auto [first, end] = steps_shown(plot, world);
  // The range of steps is frozen during a drag, because seeking would otherwise scroll the plot under the pointer.
  if (editor.chart_drag && !ImGui::IsMouseDown(0)) editor.chart_drag.reset();
  const bool held = editor.chart_drag && editor.chart_drag->plot == &plot;
  if (held) std::tie(first, end) = editor.chart_drag->steps;
  const Figure figure = figure_of(plot, world, {first, end});
  for (std::size_t i = 0; i < figure.curves.size(); ++i) {
    if (figure.curves[i].fit) wrapped_text("≈ " + figure.curves[i].equation, curve_color(i));
  }
  const Chart chart(figure.window, figure.x_title, figure.y_unit);
  if (plot.x.formula.is_time()) chart.vertical_line(world.time(), tints().faint);
  draw_curves(chart, figure, std::max(world.step_count(), first) - first);
  chart.handle_pan_and_zoom(plot.window);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  const std::uint64_t step = nearest_step(plot, chart, first, end);
  for (const PlotSeries& probe : plot.y) chart.dot({plot.x.at(step), probe.at(step)}, tints().text);
  tooltip(values_at(plot, world, step) + "Drag to go there. The wheel zooms; a right drag pans.");
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(0)) return;
  if (!held) editor.chart_drag = {&plot, {first, end}};
  editor.workspace.playback.paused = true;
  editor.pointer.cancel();
  editor.document().seek(step);
}

/// Draws a plot, and returns whether it should be removed.
bool draw_plot(EditorState& editor, Plot& plot) {
  const ImVec2 corner = ImGui::GetCursorPos();
  const float width = ImGui::GetContentRegionAvail().x - em(1.75F);
  ImGui::SetCursorPos({corner.x + width, corner.y - 4});
  if (icon_button(icon::kMore, "More")) ImGui::OpenPopup("menu");
  tooltip("Curves, axes and export");
  bool removed = false;
  if (ImGui::BeginPopup("menu")) {
    removed = plot_menu(editor, plot);
    ImGui::EndPopup();
  }
  ImGui::SetCursorPos(corner);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 2));
  const bool had_curves = !plot.y.empty();
  draw_curve_legend(editor, plot, width);
  ImGui::PopStyleVar();
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + 3);
  draw_chart(editor, plot);
  return removed || (had_curves && plot.y.empty());
}

}  // namespace

void add_plot(EditorState& editor, const std::string& formula) {
  editor.workspace.change_display("plot", [&](Display& display) { display.plot(formula, editor.document().scene()); });
}

void draw_plot_menu(EditorState& editor) {
  draw_formula_menu(editor, [&](const std::string& formula) { add_plot(editor, formula); });
}

void draw_plot_controls(EditorState& editor) {
  if (ImGui::Button("Plot a quantity…")) ImGui::OpenPopup("quantities");
  if (!ImGui::BeginPopup("quantities")) return;
  draw_plot_menu(editor);
  ImGui::EndPopup();
}

void draw_plots(EditorState& editor) {
  std::vector<Plot>& plots = editor.workspace.display.plots;
  if (plots.empty()) {
    return wrapped_text(
        "Select a thing, and choose Plot a quantity. The curve reaches back into the past, and is saved with the "
        "scene.",
        tints().faint);
  }
  const float gap = em(0.75F);
  const auto count = static_cast<float>(plots.size());
  const float width = std::max(std::floor((ImGui::GetContentRegionAvail().x + gap) / count - gap), em(13));
  ImGui::BeginChild("plots", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  std::optional<std::size_t> removed;
  for (std::size_t i = 0; i < plots.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::BeginChild(static_cast<ImGuiID>(i + 1), {width, 0}, false,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (draw_plot(editor, plots[i])) removed = i;
    ImGui::EndChild();
  }
  ImGui::EndChild();
  if (!removed) return;
  change_plots(editor, "remove a curve", [&] { plots.erase(plots.begin() + static_cast<std::ptrdiff_t>(*removed)); });
}

}  // namespace mulli::app
