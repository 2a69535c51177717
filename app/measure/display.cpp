#include "measure/display.hpp"

#include "document/edit/field_edit.hpp"
#include "measure/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

std::string csv_title(const PlotSeries& probe, const ThingIndex& things) {
  const std::string& unit = probe.formula.unit();
  return csv_quoted(escape_spreadsheet_formulas(probe.title(things) + (unit.empty() ? "" : " (" + unit + ")")));
}

Lesson lesson_from(const LessonDef& def, const ThingIndex& things) {
  Lesson lesson{def};
  for (const SliderDef& slider : def.sliders) lesson.sliders.push_back({slider, {slider.field, things}});
  for (const PredictionDef& p : def.predictions)
    lesson.predictions.push_back({p, {{p.predicted, things}}, {{p.measured, things}}});
  return lesson;
}

Gauge gauge_from(const GaugeDef& def) {
  Gauge gauge;
  for (const auto& [position, on, point] : def.points) {
    const ClothId* cloth = on ? std::get_if<ClothId>(&*on) : nullptr;
    gauge.push_back({position, cloth != nullptr ? ClothPoint{*cloth, point} : on ? as_solid(*on) : std::nullopt});
  }
  return gauge;
}

GaugeDef def_of(const Gauge& gauge) {
  GaugeDef def;
  for (const auto& [place, on] : gauge) {
    const ClothPoint* point = on ? std::get_if<ClothPoint>(&*on) : nullptr;
    def.points.push_back({place, on ? std::optional(owner(*on)) : std::nullopt, point != nullptr ? point->index : 0});
  }
  return def;
}

PlotDef def_of(const Plot& plot, const ThingIndex& things) {
  PlotDef def{.x = plot.x.formula.text(things), .fit = plot.fit};
  for (const PlotSeries& probe : plot.y) {
    def.y.push_back(probe.formula.text(things));
    def.names.push_back(probe.name);
  }
  while (!def.names.empty() && def.names.back().empty()) def.names.pop_back();
  return def;
}

void add_lesson_problems(const Lesson& lesson, const ThingIndex& things, std::vector<std::string>& problems) {
  for (std::size_t i = 0; i < lesson.sliders.size(); ++i) {
    const LessonSlider& slider = lesson.sliders[i];
    std::string cause = slider.field.problem();
    const auto check_range = [&](const ScalarProperty& property) {
      const Range range = slider.def.range == Range{} ? property.field.range : slider.def.range;
      if (!is_one_of<Choice, bool*>(property.field.value) && range.min >= range.max)
        cause = R"(it needs a "range", from less to more)";
    };
    if (cause.empty() && !slider.with_property(things.world, check_range))
      cause = "this is not a field that can be set";
    if (!cause.empty()) problems.push_back(fmt::format("lesson.sliders[{}].field: {}", i, cause));
  }
  for (const std::string& name : lesson.def.select) {
    if (!things.named(name)) problems.push_back(fmt::format(R"(lesson.select: there is no "{}")", name));
  }
  if (!lesson.def.panel.empty() && std::ranges::count(kPanelWords, lesson.def.panel) == 0)
    problems.emplace_back("lesson.panel: expected plots, energy, contact, body or engine");
}

}  // namespace

double PlotSeries::at(std::uint64_t step) const {
  const FormulaValue* reading = readings.at(step);
  return reading != nullptr ? reading->value : kUnknown;
}

Plot::Plot(const PlotDef& def, const ThingIndex& things) : x{{def.x, things}}, fit(def.fit) {
  for (const std::string& text : def.y)
    y.push_back({{text, things}, {}, y.size() < def.names.size() ? def.names[y.size()] : ""});
}

std::string Plot::csv(const ThingIndex& things) const {
  std::string text = "step," + csv_title(x, things);
  for (const PlotSeries& probe : y) text += "," + csv_title(probe, things);
  const auto cell = [](double value) { return std::isnan(value) ? "," : fmt::format(",{:.9g}", value); };
  for (std::uint64_t step = x.readings.first(); step < x.readings.end(); ++step) {
    text += fmt::format("\n{}{}", step, cell(x.at(step)));
    for (const PlotSeries& probe : y) text += cell(probe.at(step));
  }
  return text + '\n';
}

double Prediction::error_at(std::uint64_t step) const {
  const double wanted = predicted.at(step);
  return (measured.at(step) - wanted) / (wanted != 0 ? std::abs(wanted) : 1);
}

bool LessonSlider::with_property(const World& world, const std::function<void(const ScalarProperty&)>& use) const {
  const Reference* reference = field.sole_reference();
  bool found = false;
  const auto look_in = [&](const std::vector<Field>& all) {
    for (const ScalarProperty& property : scalar_properties(all)) {
      if (property.key != reference->key) continue;
      found = true;
      use(property);
    }
  };
  if (reference == nullptr) return false;
  WorldDef settings = world.settings();
  if (reference->scope == Scope::World) look_in(fields(settings));
  if (reference->scope == Scope::Thing && contains(world, reference->thing))
    with_fields(world, reference->thing, look_in);
  return found;
}

void LessonSlider::set(Document& document, double value) const {
  document.restart();
  LessonSlider at_start = *this;
  at_start.field.rebind(document.world());
  at_start.with_property(document.world(), [&](const ScalarProperty& property) {
    const Reference& reference = *at_start.field.sole_reference();
    const std::string key(property.whole.key);
    set_number(property, value);
    if (reference.scope == Scope::World) {
      document.edit(SetSceneField{key, value_of(property.whole)});
    } else {
      document.edit(field_edit(document.world(), {reference.thing}, key, value_of(property.whole)));
    }
  });
  document.end_gesture();
}

Display::Display(const Scene& scene)
    : overlays(scene.info.overlays), load(scene.info.show_load), follow(scene.info.follow) {
  adopt(scene.info, scene);
  if (!plots.empty()) panel = Panel::Plots;
  if (!scene.info.lesson) return;
  const auto* word = std::ranges::find(kPanelWords, scene.info.lesson->panel);
  if (word != kPanelWords.end()) panel = static_cast<Panel>(word - kPanelWords.begin());
}

void Display::adopt(const SceneInfo& info, const ThingIndex& things) {
  plots.clear();
  for (const PlotDef& def : info.plots) plots.emplace_back(def, things);
  set_lesson(info.lesson, things);
  gauges.clear();
  for (const GaugeDef& def : info.gauges) gauges.push_back(gauge_from(def));
  views = info.views;
  backdrop = info.backdrop;
}

void Display::write_to(SceneInfo& info, const World& world) const {
  const ThingIndex things(world);
  info.overlays = overlays;
  info.show_load = load;
  info.plots.clear();
  for (const Plot& plot : plots) info.plots.push_back(def_of(plot, things));
  info.lesson = lesson_def(things);
  info.gauges.clear();
  for (const Gauge& gauge : gauges) info.gauges.push_back(def_of(gauge));
  info.views = views;
  info.backdrop = backdrop;
  info.follow = follow;
}

std::optional<LessonDef> Display::lesson_def(const ThingIndex& things) const {
  if (!lesson) return std::nullopt;
  LessonDef def = lesson->def;
  std::erase_if(def.select, [&](const std::string& name) { return !things.named(name); });
  for (std::size_t i = 0; i < def.sliders.size(); ++i) def.sliders[i].field = lesson->sliders[i].field.text(things);
  for (std::size_t i = 0; i < def.predictions.size(); ++i) {
    def.predictions[i].predicted = lesson->predictions[i].predicted.formula.text(things);
    def.predictions[i].measured = lesson->predictions[i].measured.formula.text(things);
  }
  return def;
}

void Display::set_lesson(const std::optional<LessonDef>& def, const ThingIndex& things) {
  lesson = def ? std::optional(lesson_from(*def, things)) : std::nullopt;
}

void Display::rebind(const ThingIndex& things) {
  for (Plot& plot : plots) {
    plot.x.formula.rebind(things);
    for (PlotSeries& probe : plot.y) probe.formula.rebind(things);
  }
  if (!lesson) return;
  for (LessonSlider& slider : lesson->sliders) slider.field.rebind(things);
  for (Prediction& prediction : lesson->predictions) {
    prediction.predicted.formula.rebind(things);
    prediction.measured.formula.rebind(things);
  }
}

std::vector<std::string> Display::problems(const World& world) const {
  std::vector<std::string> found;
  const auto check = [&](const PlotSeries& probe, const std::string& path) {
    if (!probe.formula.problem().empty()) found.push_back(path + ": " + probe.formula.problem());
  };
  for (std::size_t i = 0; i < plots.size(); ++i) {
    check(plots[i].x, fmt::format("plots[{}].x", i));
    for (std::size_t j = 0; j < plots[i].y.size(); ++j) check(plots[i].y[j], fmt::format("plots[{}].y[{}]", i, j));
  }
  if (!lesson) return found;
  for (std::size_t i = 0; i < lesson->predictions.size(); ++i) {
    check(lesson->predictions[i].predicted, fmt::format("lesson.predictions[{}].predicted", i));
    check(lesson->predictions[i].measured, fmt::format("lesson.predictions[{}].measured", i));
  }
  add_lesson_problems(*lesson, world, found);
  return found;
}

std::set<Thing> Display::first_selection(const ThingIndex& things) const {
  std::set<Thing> selection;
  for (const std::string& name : lesson ? lesson->def.select : std::vector<std::string>()) {
    if (const std::optional<Thing> thing = things.named(name)) selection.insert(*thing);
  }
  return selection;
}

void Display::plot(const std::string& formula, const ThingIndex& things) {
  panel = Panel::Plots;
  Plot fresh({{formula}}, things);
  const std::string unit = fresh.y[0].formula.unit();
  const auto fits = [&](const Plot& other) {
    return other.x.formula.is_time() && !other.y.empty() && other.y[0].formula.unit() == unit;
  };
  const auto same = [&](const PlotSeries& probe) { return probe.formula.text(things) == formula; };
  const auto home = std::ranges::find_if(plots, fits);
  if (home == plots.end()) return plots.push_back(std::move(fresh));
  if (std::ranges::none_of(home->y, same)) home->y.push_back(std::move(fresh.y[0]));
}

}  // namespace mulli::app
