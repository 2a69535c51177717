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

/// A formula, and what it has read.
struct PlotSeries {
  Formula formula;
  Series<FormulaValue> readings;

  [[nodiscard]] double at(std::uint64_t step) const;
};

struct Plot {
  Plot(const PlotDef& def, const ThingIndex& things);

  /// A column for the step, for x and for each y, and a row for each step. No cell is a spreadsheet formula.
  [[nodiscard]] std::string csv(const ThingIndex& things) const;

  PlotSeries x;
  std::vector<PlotSeries> y;
  std::optional<std::array<glm::dvec2, 2>> window;  ///< its lower and upper corner; left out, all is shown
};

struct Prediction {
  PredictionDef def;
  PlotSeries predicted;
  PlotSeries measured;

  /// Measured less predicted, as a share of the prediction, or as it is for a prediction of zero.
  [[nodiscard]] double error_at(std::uint64_t step) const;
};

struct LessonSlider {
  SliderDef def;
  Formula field;

  /// Calls `use` with the field as it is in a world. Returns false when there is no such field.
  bool with_property(const World& world, const std::function<void(const ScalarProperty&)>& use) const;
  /// Goes back to time 0, and sets the field there. Throws Error.
  void set(Document& document, double value) const;
};

struct Lesson {
  LessonDef def;
  std::vector<LessonSlider> sliders;
  std::vector<Prediction> predictions;
};

/// A point that a ruler or a protractor holds. On a thing, it moves along.
struct GaugePoint {
  glm::dvec3 place{0};  ///< in the world, or from the thing's centre of mass and in its axes, m
  std::optional<Target> on;
};

/// Two points are a ruler; three are a protractor, with its corner in the middle.
using Gauge = std::vector<GaugePoint>;

enum class Panel : std::uint8_t { Plots, Energy, Contact, Body, Engine };
inline constexpr std::array<std::string_view, 5> kPanelWords{"plots", "energy", "contact", "body", "engine"};

/// What is shown of a scene's physics. Like the camera it is saved with the scene but is no edit, so changing it
/// disturbs neither the world nor the timeline.
struct Display {
  explicit Display(const Scene& scene);

  void write_to(Scene& scene) const;
  /// Call after an edit.
  void rebind(const ThingIndex& things);
  /// Each formula, slider and name that is wrong, with its key path in the file.
  [[nodiscard]] std::vector<std::string> problems(const World& world) const;
  /// What the lesson wants selected.
  [[nodiscard]] std::set<Thing> first_selection(const ThingIndex& things) const;
  /// Joins a plot against time that has its unit, or else starts one.
  void plot(const std::string& formula, const World& world);

  OverlayDef overlays;
  bool load = false;  ///< whether links and cloth are coloured by it
  std::vector<Plot> plots;
  std::optional<Lesson> lesson;
  std::vector<Gauge> gauges;
  std::optional<Panel> panel;       ///< that is open
  std::optional<std::size_t> axis;  ///< the separating axis to draw in place of the winner
  bool pause_on_impact = false;
};

}  // namespace mulli::app
