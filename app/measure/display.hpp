#pragma once

#include "document/document.hpp"
#include "measure/formula.hpp"
#include "measure/series.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A formula and its recorded value at each step.
struct PlotSeries {
  CompiledFormula formula;
  Series<FormulaValue> readings;
  std::string name;

  /// Returns the name, or the formula if it has none.
  [[nodiscard]] std::string title(const ThingIndex& things) const { return name.empty() ? formula.text(things) : name; }
  [[nodiscard]] double at(std::uint64_t step) const;
};

struct Plot {
  Plot(const PlotDef& def, const ThingIndex& things);

  /// Returns the plot as CSV, with a row for each step and columns for the step, x and each y. Titles are escaped for
  /// spreadsheets.
  [[nodiscard]] std::string csv(const ThingIndex& things) const;

  PlotSeries x;
  std::vector<PlotSeries> y;
  CurveFit fit = CurveFit::None;
  /// The lower and upper corner of the zoomed range; if unset, the plot fits its data.
  std::optional<std::array<glm::dvec2, 2>> window;
};

struct Prediction {
  PredictionDef def;
  PlotSeries predicted;
  PlotSeries measured;

  /// Returns the relative error of the measurement, or the absolute error if the prediction is zero.
  [[nodiscard]] double error_at(std::uint64_t step) const;
};

struct LessonSlider {
  SliderDef def;
  CompiledFormula field;

  /// Calls `use` with the slider's field in the given world. Returns false if the field does not exist.
  bool with_property(const World& world, const std::function<void(const ScalarProperty&)>& use) const;
  /// Restarts the document and sets the slider's field at time 0. Throws Error.
  void set(Document& document, double value) const;
};

struct Lesson {
  LessonDef def;
  std::vector<LessonSlider> sliders;
  std::vector<Prediction> predictions;
};

/// A point of a ruler or a protractor. If it is attached to a thing, it moves with that thing.
struct GaugePoint {
  glm::dvec3 place{0};  ///< in world space, or if `on` is set, in body axes from the centre of mass, m
  std::optional<Target> on;
};

/// A ruler (two points) or a protractor (three points, with the vertex in the middle).
using Gauge = std::vector<GaugePoint>;

enum class Panel : std::uint8_t { Plots, Energy, Contact, Body, Engine };
inline constexpr std::array<std::string_view, 5> kPanelWords{"plots", "energy", "contact", "body", "engine"};

/// The overlays, plots, lesson, gauges and views of a scene. Like the camera, they are saved with the scene but are not
/// edits, so changing them affects neither the world nor the timeline.
struct Display {
  explicit Display(const Scene& scene);

  void write_to(SceneInfo& info, const World& world) const;
  /// Takes what undo restores: the plots, the lesson, the gauges, the views and the backdrop.
  void adopt(const SceneInfo& info, const ThingIndex& things);
  /// Returns the lesson with the present names of its things.
  [[nodiscard]] std::optional<LessonDef> lesson_def(const ThingIndex& things) const;
  void set_lesson(const std::optional<LessonDef>& def, const ThingIndex& things);
  /// Resolves the names in all formulas again. Call it after an edit.
  void rebind(const ThingIndex& things);
  /// Returns a message for each invalid formula, slider and name, starting with its key path in the file.
  [[nodiscard]] std::vector<std::string> problems(const World& world) const;
  /// Returns the things that the lesson selects when it opens.
  [[nodiscard]] std::set<Thing> first_selection(const ThingIndex& things) const;
  /// Adds a curve to a plot against time that has the same unit, or else to a new plot.
  void plot(const std::string& formula, const ThingIndex& things);

  OverlayDef overlays;
  bool load = false;  ///< whether links and cloth are coloured by tension
  std::vector<Plot> plots;
  std::optional<Lesson> lesson;
  std::vector<Gauge> gauges;
  std::vector<ViewDef> views;
  Backdrop backdrop = Backdrop::Sky;
  std::optional<Thing> follow;      ///< what the camera follows
  std::optional<Panel> panel;       ///< the open page of the drawer, if any
  std::optional<std::size_t> axis;  ///< the separating axis to draw instead of the best one
  bool pause_on_impact = false;
};

}  // namespace mulli::app
