#include "measure/figure.hpp"

#include "measure/number_format.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr double kSecondsShown = 20;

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

std::string units_of(const Plot& plot) {
  std::string units;
  for (const PlotSeries& probe : plot.y) {
    const std::string& unit = probe.formula.unit();
    if (!unit.empty() && (", " + units + ",").find(", " + unit + ",") == std::string::npos)
      units += (units.empty() ? "" : ", ") + unit;
  }
  return units;
}

std::vector<glm::dvec2> within(std::vector<glm::dvec2> points, const ChartWindow& window) {
  std::erase_if(points, [&](const glm::dvec2& point) { return glm::clamp(point, window[0], window[1]) != point; });
  return points;
}

}  // namespace

StepRange steps_shown(const Plot& plot, const World& world) {
  const Series<FormulaValue>& xs = plot.x.readings;
  const auto most = static_cast<std::uint64_t>(kSecondsShown * world.settings().rate);
  const std::uint64_t now = world.step_count();
  if (plot.window) {
    StepRange steps{xs.first(), xs.end()};
    const bool timed = plot.x.formula.is_time();
    while (timed && steps.first + 1 < steps.second && plot.x.at(steps.first + 1) < (*plot.window)[0].x) ++steps.first;
    while (timed && steps.first + 1 < steps.second && plot.x.at(steps.second - 2) > (*plot.window)[1].x) --steps.second;
    return steps;
  }
  const std::uint64_t first = std::max(xs.first(), std::min(now, xs.end() - std::min(xs.end(), most)));
  return {first, std::min(xs.end(), first + most + 1)};
}

Figure figure_of(const Plot& plot, const World& world, StepRange steps) {
  const std::string& x_unit = plot.x.formula.unit();
  Figure figure{plot.window.value_or(window_of(plot, steps.first, steps.second)),
                plot.x.title(world) + (x_unit.empty() ? "" : ", " + x_unit), units_of(plot)};
  for (const PlotSeries& probe : plot.y) {
    Figure::Curve& curve = figure.curves.emplace_back(Figure::Curve{probe.title(world)});
    for (std::uint64_t step = steps.first; step < steps.second; ++step)
      curve.points.emplace_back(plot.x.at(step), probe.at(step));
    if (plot.fit != CurveFit::None) curve.fit = fit_curve(within(curve.points, figure.window), plot.fit);
    if (curve.fit) curve.equation = curve.fit->equation(plot.x.formula.is_time() ? "t" : "x");
  }
  return figure;
}

std::vector<Tick> ticks(double from, double to, float most) {
  const double least = (to - from) / std::max(most, 1.5F);
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  const double step = nice_ceiling(least);
  const double largest = std::max({std::abs(from), std::abs(to), step});
  const int digits = std::clamp(static_cast<int>(std::log10(largest / decade)) + 1, 2, 12);
  std::vector<Tick> all;
  for (int i = 0; i < 100; ++i) {
    const double value = (std::ceil(from / step) + i) * step;
    if (!(value <= to)) break;
    all.push_back({value, format_number(value, {}, digits)});
  }
  return all;
}

ChartWindow padded(ChartWindow window, const glm::dvec2& share) {
  for (int axis = 0; axis < 2; ++axis) {
    double& from = window[0][axis];
    double& to = window[1][axis];
    if (!(from <= to) || !std::isfinite(to - from)) std::tie(from, to) = std::pair(0.0, 1.0);
    if (from == 0 && to == 0 && share[axis] > 0) std::tie(from, to) = std::pair(-1.0, 1.0);
    // The range is at least 1% of the value, so that rounding noise on a steady value does not fill the chart.
    const double least = std::max(0.01 * std::max(std::abs(from), std::abs(to)) * (share[axis] > 0 ? 1 : 0), 1e-4);
    const double margin = std::max(share[axis] * (to - from), (least - (to - from)) / 2);
    from -= margin;
    to += margin;
  }
  return window;
}

Color curve_color(std::size_t index, bool on_light) {
  using Bytes = glm::ivec3;
  constexpr std::array<Bytes, 7> kOnDark{{{86, 180, 233},
                                          {230, 159, 0},
                                          {47, 199, 154},
                                          {229, 143, 192},
                                          {240, 228, 66},
                                          {255, 112, 67},
                                          {169, 155, 255}}};
  constexpr std::array<Bytes, 7> kOnLight{
      {{0, 114, 178}, {196, 112, 0}, {0, 134, 97}, {184, 74, 136}, {134, 122, 0}, {205, 62, 20}, {100, 80, 208}}};
  return Color((on_light ? kOnLight : kOnDark).at(index % kOnDark.size())) / 255.0F;
}

}  // namespace mulli::app
