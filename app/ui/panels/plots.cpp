#include "measure/number_format.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/widgets/chart.hpp"

#include <mulli/internal/replace_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr double kSecondsShown = 20;
constexpr double kNoise = 1e-9;
constexpr std::size_t kMaxThingsInMenu = 8;

using Choose = std::function<void(const std::string& formula)>;

void quantity_items(const std::vector<Quantity>& all, const std::string& prefix, const Choose& choose) {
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

void quantity_menu(EditorState& editor, const Choose& choose) {
  const World& world = editor.world();
  const std::set<Thing>& selection = editor.document().selection();
  std::size_t listed = 0;
  for (auto thing = selection.begin(); thing != selection.end() && listed++ < kMaxThingsInMenu; ++thing) {
    const std::string label = label_of(world, *thing);
    ImGui::PushID(static_cast<int>(listed));
    const bool alone = selection.size() == 1;
    if (alone) text(label, tint::kFaint);
    if (alone || begin_menu(label)) {
      quantity_items(quantities_of(world, Scope::Thing, *thing), reference_to(world, *thing) + ".", choose);
      if (!alone) ImGui::EndMenu();
    }
    ImGui::PopID();
  }
  if (selection.empty()) text("Select a thing for its own", tint::kFaint);
  ImGui::Separator();
  constexpr std::array kTitles{"The world", "The energy account", "The engine", "The last impact"};
  for (std::size_t scope = 0; scope < kScopeWords.size(); ++scope) {
    if (!ImGui::BeginMenu(kTitles.at(scope))) continue;
    quantity_items(quantities_of(world, static_cast<Scope>(scope), {}), std::string(kScopeWords.at(scope)) + ".",
                   choose);
    ImGui::EndMenu();
  }
}

/// Draws the menu of quantities, and a text field for any other formula.
void formula_menu(EditorState& editor, const Choose& choose) {
  quantity_menu(editor, choose);
  ImGui::Separator();
  std::string& typed = editor.typed_formula;
  ImGui::SetNextItemWidth(em(15));
  const bool entered = text_field("##formula", typed, "Or a formula: ball.y - 1", ImGuiInputTextFlags_EnterReturnsTrue);
  if (typed.empty()) return;
  const std::string problem = CompiledFormula(typed, editor.world()).problem();
  ImGui::PushTextWrapPos(em(15.5F));
  text(problem.empty() ? "Enter plots it" : problem, problem.empty() ? tint::kFaint : tint::kWarning);
  ImGui::PopTextWrapPos();
  if (!entered) return;
  if (!problem.empty()) return ImGui::SetKeyboardFocusHere(-1);
  choose(std::exchange(typed, {}));
  ImGui::CloseCurrentPopup();
}

void export_csv(EditorState& editor, const Plot& plot) {
  const auto write = [&editor, csv = plot.csv(editor.world())](const std::filesystem::path& path) {
    internal::replace_file(path, csv);
    editor.notify("Saved " + path.filename().string());
  };
  editor.dialogs.show(FileBrowser(FileBrowser::Purpose::Write, "Export the plot",
                                  editor.document().file().parent_path() / "plot.csv", write, ".csv"));
}

/// Draws a plot's menu, and returns whether the user chose to remove the plot.
bool plot_menu(EditorState& editor, Plot& plot) {
  const World& world = editor.world();
  const auto changed = [&] {
    plot.window.reset();
    editor.document().mark_modified();
  };
  if (ImGui::BeginMenu("Add a curve")) {
    formula_menu(editor, [&](const std::string& formula) {
      plot.y.push_back({{formula, world}});
      changed();
    });
    ImGui::EndMenu();
  }
  if (ImGui::BeginMenu("Plot against")) {
    const Choose against = [&](const std::string& formula) {
      plot.x = {{formula, world}};
      changed();
    };
    if (ImGui::MenuItem("Time", nullptr, plot.x.formula.is_time())) against("time");
    ImGui::Separator();
    formula_menu(editor, against);
    ImGui::EndMenu();
  }
  if (ImGui::MenuItem("Show all", "Right click", false, plot.window.has_value())) plot.window.reset();
  if (ImGui::MenuItem("Export as CSV…")) export_csv(editor, plot);
  ImGui::Separator();
  return ImGui::MenuItem("Remove the plot");
}

/// Draws each curve's name and current value, wrapped into rows. A click on one removes the curve.
void draw_curve_legend(EditorState& editor, Plot& plot, float width) {
  const float left = ImGui::GetCursorPosX();
  std::optional<std::size_t> removed;
  for (std::size_t i = 0; i < plot.y.size(); ++i) {
    const CompiledFormula& formula = plot.y[i].formula;
    const std::string name = formula.text(editor.world());
    const double now = plot.y[i].at(editor.world().step_count());
    const std::string value = formula.problem().empty() ? format_number(std::abs(now) < kNoise ? 0 : now, {}, 3) : "?";
    const float own = std::min(width_of(name) + em(3.9F), width);
    if (i > 0) ImGui::SameLine(0, 0);
    if (i > 0 && ImGui::GetCursorPosX() + own > left + width) ImGui::NewLine();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::InvisibleButton("curve", {own, em(1)})) removed = i;
    ImGui::PopID();
    tooltip((formula.problem().empty() ? name : name + ": " + formula.problem()) + "\nClick to remove this curve");
    draw_text(at, formula.problem().empty() ? curve_color(i) : tint::kWarning, name, at.x + own - em(3.6F));
    draw_text({at.x + own - em(3.55F), at.y}, tint::kText, value, at.x + own + em(1));
  }
  if (plot.y.empty()) ImGui::Dummy({1, em(1)});
  if (!removed) return;
  plot.y.erase(plot.y.begin() + static_cast<std::ptrdiff_t>(*removed));
  editor.document().mark_modified();
}

/// Returns the range of steps to draw: all of them if the plot is zoomed, and otherwise kSecondsShown that include the
/// current step.
std::pair<std::uint64_t, std::uint64_t> steps_shown(const Plot& plot, const World& world) {
  const Series<FormulaValue>& xs = plot.x.readings;
  const auto most = static_cast<std::uint64_t>(kSecondsShown * world.settings().rate);
  const std::uint64_t now = world.step_count();
  if (plot.window) return {xs.first(), xs.end()};
  const std::uint64_t first = std::max(xs.first(), std::min(now, xs.end() - std::min(xs.end(), most)));
  return {first, std::min(xs.end(), first + most + 1)};
}

ChartWindow window_of(const Plot& plot, std::uint64_t first, std::uint64_t end) {
  constexpr double kMinSeconds = 2;
  ChartWindow all{glm::dvec2(HUGE_VAL), glm::dvec2(-HUGE_VAL)};
  for (std::uint64_t step = first; step < end; ++step) {
    for (const PlotSeries& probe : plot.y) {
      const glm::dvec2 point(plot.x.at(step), probe.at(step));
      all = {glm::dvec2(std::fmin(all[0].x, point.x), std::fmin(all[0].y, point.y)),
             glm::dvec2(std::fmax(all[1].x, point.x), std::fmax(all[1].y, point.y))};
    }
  }
  if (!plot.x.formula.is_time()) return padded(all, {0.06, 0.1});
  all[1].x = std::max(all[0].x + kMinSeconds, all[1].x + 0.02 * (all[1].x - all[0].x));
  return padded(all, {0, 0.1});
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
    return probe.formula.text(world) + " = " + format_number(probe.at(step), probe.formula.unit(), 5) + "\n";
  };
  std::string words = line(plot.x);
  for (const PlotSeries& probe : plot.y) words += line(probe);
  return words;
}

void draw_chart(EditorState& editor, Plot& plot) {
  const World& world = editor.world();
  const std::uint64_t now = world.step_count();
  auto [first, end] = steps_shown(plot, world);
  const bool timed = plot.x.formula.is_time();
  const std::string& x_unit = plot.x.formula.unit();
  std::string units;
  for (const PlotSeries& probe : plot.y) {
    const std::string& unit = probe.formula.unit();
    if (!unit.empty() && (", " + units + ",").find(", " + unit + ",") == std::string::npos)
      units += (units.empty() ? "" : ", ") + unit;
  }
  // The range of steps is frozen during a drag, because seeking would otherwise scroll the plot under the pointer.
  if (editor.chart_drag && !ImGui::IsMouseDown(0)) editor.chart_drag.reset();
  const bool held = editor.chart_drag && editor.chart_drag->plot == &plot;
  if (held) std::tie(first, end) = editor.chart_drag->steps;
  const Chart chart(plot.window.value_or(window_of(plot, first, end)),
                    plot.x.formula.text(world) + (x_unit.empty() ? "" : ", " + x_unit), units);
  while (timed && first + 1 < end && chart.pixel_of({plot.x.at(first + 1), 0}).x < 0) ++first;
  while (timed && first + 1 < end && chart.pixel_of({plot.x.at(end - 2), 0}).x > ImGui::GetIO().DisplaySize.x) --end;
  if (timed) chart.vertical_line(world.time(), tint::kFaint);
  for (std::size_t i = 0; i < plot.y.size(); ++i) {
    const auto at = [&](std::uint64_t step) { return glm::dvec2(plot.x.at(step), plot.y[i].at(step)); };
    chart.line({std::max(now, first), end, at}, (curve_color(i) & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 100));
    chart.line({first, std::min(now + 1, end), at}, curve_color(i));
    chart.dot(at(now), curve_color(i));
  }
  chart.handle_pan_and_zoom(plot.window);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  const std::uint64_t step = nearest_step(plot, chart, first, end);
  for (const PlotSeries& probe : plot.y) chart.dot({plot.x.at(step), probe.at(step)}, tint::kText);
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
  editor.workspace.display.plot(formula, editor.world());
  editor.document().mark_modified();
}

void draw_plot_menu(EditorState& editor) {
  formula_menu(editor, [&](const std::string& formula) { add_plot(editor, formula); });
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
        tint::kFaint);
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
  plots.erase(plots.begin() + static_cast<std::ptrdiff_t>(*removed));
  editor.document().mark_modified();
}

}  // namespace mulli::app
