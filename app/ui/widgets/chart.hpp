#pragma once

#include "measure/figure.hpp"
#include "ui/widgets/widgets.hpp"

#include <optional>
#include <span>
#include <string>

namespace mulli::app {

/// A chart with axes, a grid and tick labels. It fills the rest of the ImGui window, and counts as the last item.
class Chart {
 public:
  Chart(const ChartWindow& window, const std::string& x_title, std::string y_unit);
  Chart(const Chart&) = delete;
  ~Chart();

  [[nodiscard]] glm::vec2 pixel_of(const glm::dvec2& point) const;
  [[nodiscard]] glm::dvec2 pointed() const;

  /// Draws a curve. A NaN point leaves a gap.
  void line(std::span<const glm::dvec2> curve, ImU32 color) const;
  /// Draws a fitted curve as dashes across the whole chart.
  void dashes(const Fit& fit) const;
  void dot(const glm::dvec2& point, ImU32 color) const;
  void vertical_line(double x, ImU32 color) const;
  void block(const glm::dvec2& lower, const glm::dvec2& upper, ImU32 color) const;

  /// Zooms with the wheel, pans with a right drag and resets with a right click. Over an axis, only that axis zooms.
  void handle_pan_and_zoom(std::optional<ChartWindow>& chosen) const;

 private:
  void draw_axes(const std::string& x_title) const;

  ChartWindow window_;
  std::string y_unit_;
  Rect whole_;
  Rect area_;
};

/// Returns the colour of the curve with this index.
ImU32 curve_color(std::size_t index);

}  // namespace mulli::app
