#pragma once

// What a plot shows, apart from how it is drawn: on screen, in a picture or as SVG.

#include "measure/curve_fit.hpp"
#include "measure/display.hpp"

#include <array>
#include <string>
#include <vector>

namespace mulli::app {

/// The lower and upper corner of a chart's visible range, in data units.
using ChartWindow = std::array<glm::dvec2, 2>;
/// A first step, and the step after the last.
using StepRange = std::pair<std::uint64_t, std::uint64_t>;

struct Tick {
  double value = 0;
  std::string label;
};

struct Figure {
  struct Curve {
    std::string name;
    std::vector<glm::dvec2> points;  ///< a NaN leaves a gap
    std::optional<Fit> fit;          ///< of the points in the window
    std::string equation;
  };

  ChartWindow window{};
  std::string x_title;
  std::string y_unit;
  std::vector<Curve> curves;
};

/// Returns the steps to draw: those in the window if the plot is zoomed, and otherwise 20 s that include the current
/// step.
StepRange steps_shown(const Plot& plot, const World& world);
Figure figure_of(const Plot& plot, const World& world, StepRange steps);
/// Returns an SVG document.
std::string figure_svg(const Figure& figure);

/// Returns axis ticks at multiples of 1, 2 or 5 times a power of ten, with enough digits to tell them apart.
std::vector<Tick> ticks(double from, double to, float most);
/// Adds a margin to a range and gives it a minimum size. An empty range becomes a unit square.
ChartWindow padded(ChartWindow window, const glm::dvec2& share);
/// Returns the colour of the curve with this index, for a light or a dark background.
Color curve_color(std::size_t index, bool on_light);

}  // namespace mulli::app
