#include "ui/widgets/chart.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr double kFarthestPixel = 1e5;

ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }
glm::vec2 from_im(const ImVec2& v) { return {v.x, v.y}; }

std::vector<Tick> y_ticks(const ChartWindow& window, float height) {
  return ticks(window[0].y, window[1].y, height / em(1.7F));
}

}  // namespace

Chart::Chart(const ChartWindow& window, const std::string& x_title, std::string y_unit)
    : window_(window),
      y_unit_(std::move(y_unit)),
      whole_{from_im(ImGui::GetCursorScreenPos()), glm::max(from_im(ImGui::GetContentRegionAvail()), 48.0F)} {
  const float height = whole_.size.y - em(1.2F);
  float left = em(2);
  for (const Tick& tick : y_ticks(window_, height)) left = std::max(left, width_of(tick.label) + em(0.4F));
  area_ = {whole_.corner + glm::vec2(left, 0), {std::max(whole_.size.x - left, 1.0F), height}};
  ImGui::InvisibleButton("chart", im(whole_.size),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
  draw_axes(x_title);
  canvas().PushClipRect(im(area_.corner), im(area_.corner + area_.size), true);
}

/// The destructor draws the unit last, so that it is on top of the curves.
Chart::~Chart() {
  const glm::vec2 end = area_.corner + glm::vec2(width_of(y_unit_) + 8, em(1) + 2);
  if (!y_unit_.empty()) canvas().AddRectFilled(im(area_.corner), im(end), tints().card, 4);
  draw_text(im(area_.corner + glm::vec2(4, 1)), tints().text, y_unit_, end.x);
  canvas().PopClipRect();
}

void Chart::draw_axes(const std::string& x_title) const {
  const glm::vec2 end = area_.corner + area_.size;
  canvas().AddRectFilled(im(area_.corner), im(end), tints().bar, 4);
  for (const auto& [value, label] : y_ticks(window_, area_.size.y)) {
    const float y = std::floor(pixel_of({0, value}).y);
    canvas().AddRectFilled({area_.corner.x, y}, {end.x, y + 1}, value == 0 ? tints().axis : tints().grid);
    const float top = std::clamp(y - em(0.5F), area_.corner.y - 2, end.y - em(0.7F));
    draw_text({area_.corner.x - width_of(label) - em(0.3F), top}, tints().faint, label, area_.corner.x);
  }
  const float title_left = std::max(end.x - width_of(x_title), area_.corner.x);
  float free_from = whole_.corner.x;
  for (const auto& [value, label] : ticks(window_[0].x, window_[1].x, area_.size.x / em(3.5F))) {
    const float x = std::floor(pixel_of({value, 0}).x);
    canvas().AddRectFilled({x, area_.corner.y}, {x + 1, end.y}, value == 0 ? tints().axis : tints().grid);
    const float half = std::floor(width_of(label) / 2);
    if (x - half < free_from || x + half + em(0.5F) >= title_left) continue;
    draw_text({x - half, end.y + 2}, tints().faint, label, end.x);
    free_from = x + half + em(0.4F);
  }
  draw_text({title_left, end.y + 2}, tints().text, x_title, end.x);
}

glm::vec2 Chart::pixel_of(const glm::dvec2& point) const {
  const glm::dvec2 share = (point - window_[0]) / (window_[1] - window_[0]);
  const glm::dvec2 inside = glm::dvec2(share.x, 1 - share.y) * glm::dvec2(area_.size);
  return area_.corner + glm::vec2(glm::clamp(inside, -kFarthestPixel, kFarthestPixel));
}

glm::dvec2 Chart::pointed() const {
  const glm::dvec2 share((from_im(ImGui::GetMousePos()) - area_.corner) / area_.size);
  return window_[0] + glm::dvec2(share.x, 1 - share.y) * (window_[1] - window_[0]);
}

/// A long curve is decimated: only the lowest and highest point of each bucket of steps is drawn, so no spike is lost.
void Chart::line(std::span<const glm::dvec2> curve, ImU32 color) const {
  constexpr std::uint64_t kMaxStretches = 1500;
  const std::uint64_t stride = 1 + curve.size() / kMaxStretches;
  std::vector<ImVec2> points;
  const auto flush = [&] {
    canvas().AddPolyline(points.data(), static_cast<int>(points.size()), color, ImDrawFlags_None, 1.5F);
    points.clear();
  };
  const auto reach = [&](std::uint64_t step) {
    const glm::vec2 pixel = pixel_of(curve[step]);
    if (points.empty() || glm::distance(pixel, from_im(points.back())) > 0.5F) points.push_back(im(pixel));
  };
  for (std::uint64_t first = 0; first < curve.size(); first += stride) {
    std::optional<std::pair<std::pair<double, std::uint64_t>, std::pair<double, std::uint64_t>>> extremes;
    for (std::uint64_t step = first; step < std::min(first + stride, curve.size()); ++step) {
      const glm::dvec2 point = curve[step];
      const std::pair here(point.y, step);
      if (std::isnan(point.x + point.y)) continue;
      extremes = extremes ? std::pair(std::min(extremes->first, here), std::max(extremes->second, here))
                          : std::pair(here, here);
    }
    if (!extremes) {
      flush();
      continue;
    }
    reach(std::min(extremes->first.second, extremes->second.second));
    reach(std::max(extremes->first.second, extremes->second.second));
  }
  flush();
}

void Chart::dashes(const Fit& fit) const {
  const auto at = [&](float pixels) {
    const double x = std::lerp(window_[0].x, window_[1].x, pixels / area_.size.x);
    return im(pixel_of({x, fit.at(x)}));
  };
  constexpr float kPeriod = 8;  // pixels
  for (int dash = 0; kPeriod * static_cast<float>(dash) < area_.size.x; ++dash) {
    const float from = kPeriod * static_cast<float>(dash);
    canvas().AddLine(at(from), at(from + kPeriod / 2), tints().text);
  }
}

void Chart::dot(const glm::dvec2& point, ImU32 color) const {
  if (!std::isnan(point.x + point.y)) canvas().AddCircleFilled(im(pixel_of(point)), 3.5F, color);
}

void Chart::vertical_line(double x, ImU32 color) const {
  const float at = std::floor(pixel_of({x, 0}).x);
  canvas().AddRectFilled({at, area_.corner.y}, {at + 1, area_.corner.y + area_.size.y}, color);
}

void Chart::block(const glm::dvec2& lower, const glm::dvec2& upper, ImU32 color) const {
  canvas().AddRectFilled(im(pixel_of({lower.x, upper.y})), im(pixel_of({upper.x, lower.y})), color);
}

void Chart::handle_pan_and_zoom(std::optional<ChartWindow>& chosen) const {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 size = window_[1] - window_[0];
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    const glm::vec2 inside = from_im(io.MousePos) - area_.corner;
    const double factor = std::pow(0.8, io.MouseWheel);
    const glm::dvec2 scale(inside.x < 0 ? 1 : factor, inside.y > area_.size.y ? 1 : factor);
    const glm::dvec2 pivot = pointed();
    const glm::dvec2 zoomed = size * scale;
    const bool sane =
        glm::all(glm::greaterThan(zoomed, 1e-10 * glm::abs(pivot) + 1e-30)) && std::max(zoomed.x, zoomed.y) < 1e30;
    if (sane) chosen = ChartWindow{pivot + (window_[0] - pivot) * scale, pivot + (window_[1] - pivot) * scale};
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(1)) {
    const glm::dvec2 shift = size * glm::dvec2(glm::vec2(-io.MouseDelta.x, io.MouseDelta.y) / area_.size);
    chosen = ChartWindow{window_[0] + shift, window_[1] + shift};
  }
  if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(1) && io.MouseDragMaxDistanceSqr[1] < 16) chosen.reset();
}

ImU32 curve_color(std::size_t index) { return im(curve_color(index, tints().light)); }

}  // namespace mulli::app
