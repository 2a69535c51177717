#pragma once

#include "ui/widgets/widgets.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace mulli::app {

/// The lower and upper corner of a chart's visible range, in data units.
using ChartWindow = std::array<glm::dvec2, 2>;

/// A curve with one point for each step in a range. A NaN point leaves a gap.
struct ChartCurve {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::function<glm::dvec2(std::uint64_t)> at;
};

/// A chart with axes, a grid and tick labels. It fills the rest of the ImGui window, and counts as the last item.
class Chart {
 public:
  Chart(const ChartWindow& window, const std::string& x_title, std::string y_unit);
  Chart(const Chart&) = delete;
  ~Chart();

  [[nodiscard]] glm::vec2 pixel_of(const glm::dvec2& point) const;
  [[nodiscard]] glm::dvec2 pointed() const;

  void line(const ChartCurve& curve, ImU32 color) const;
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

/// Adds a margin to a range and gives it a minimum size. An empty range becomes a unit square.
ChartWindow padded(ChartWindow window, const glm::dvec2& share);

/// Returns the colour of the curve with this index.
ImU32 curve_color(std::size_t index);

}  // namespace mulli::app
