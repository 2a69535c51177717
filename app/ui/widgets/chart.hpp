#pragma once

#include "ui/widgets/widgets.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace mulli::app {

/// A lower and an upper corner, in a chart's own units.
using ChartWindow = std::array<glm::dvec2, 2>;

/// The point of a curve at a step. One that is not a number breaks the curve.
struct ChartCurve {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::function<glm::dvec2(std::uint64_t)> at;
};

/// Axes with a grid and figures. It fills the rest of the window, and is the last item for ImGui.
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

  /// The wheel zooms, a right drag pans and a right click shows all again. Over an axis, only that one zooms.
  void handle_pan_and_zoom(std::optional<ChartWindow>& chosen) const;

 private:
  void draw_axes(const std::string& x_title) const;

  ChartWindow window_;
  std::string y_unit_;
  Rect whole_;
  Rect area_;
};

/// With a margin, and never flat. An empty window becomes a unit square.
ChartWindow padded(ChartWindow window, const glm::dvec2& share);

/// The colour of a plot's curve.
ImU32 curve_color(std::size_t index);

}  // namespace mulli::app
