#include "measure/figure.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr glm::dvec2 kSize{800, 500};  ///< without the legend, px
constexpr double kLine = 20;           ///< the height of a line of text, px

/// Escapes text for XML, which also forbids control characters.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool control = static_cast<unsigned char>(c) < ' ';
    safe += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, control ? ' ' : c);
  }
  return safe;
}

std::string hex_color(std::size_t curve) {
  const glm::ivec3 bytes(255.0F * curve_color(curve, true) + 0.5F);
  return fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
}

class SvgWriter {
 public:
  explicit SvgWriter(const Figure& figure)
      : figure_(figure), corner_(80, kLine * static_cast<double>(figure.curves.size() + 1)) {}

  std::string write() {
    const double height = corner_.y + kSize.y;
    svg_ = fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                       R"(font-family="Inter, sans-serif" font-size="14">)"
                       "\n"
                       R"(<rect width="{0}" height="{1}" fill="white"/>)"
                       "\n"
                       R"(<clipPath id="area"><rect x="{2}" y="{3}" width="{4}" height="{5}"/></clipPath>)"
                       "\n",
                       kSize.x, height, corner_.x, corner_.y, area_.x, area_.y);
    axes();
    for (std::size_t i = 0; i < figure_.curves.size(); ++i) curve(i);
    return svg_ + "</svg>\n";
  }

 private:
  [[nodiscard]] glm::dvec2 place(const glm::dvec2& point) const {
    const glm::dvec2 share = (point - figure_.window[0]) / (figure_.window[1] - figure_.window[0]);
    return corner_ + glm::clamp(glm::dvec2(share.x, 1 - share.y), -100.0, 100.0) * area_;
  }

  void text(const glm::dvec2& at, const char* anchor, const std::string& color, std::string_view words) {
    svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", at.x, at.y, anchor,
                        color, escaped(words)) +
            '\n';
  }

  void line(const std::vector<glm::dvec2>& points, const std::string& color, const char* style) {
    std::string path;
    bool drawing = false;
    for (const glm::dvec2& point : points) {
      const bool joined = std::exchange(drawing, !std::isnan(point.x + point.y));
      if (drawing) path += fmt::format("{}{:.2f} {:.2f}", joined ? 'L' : 'M', place(point).x, place(point).y);
    }
    svg_ +=
        fmt::format(R"svg(<path d="{}" fill="none" stroke="{}" {} clip-path="url(#area)"/>)svg", path, color, style) +
        '\n';
  }

  void axes() {
    const auto& [low, high] = figure_.window;
    for (const auto& [x, label] : ticks(low.x, high.x, 10)) {
      line({{x, low.y}, {x, high.y}}, x == 0 ? "#888" : "#ddd", "");
      text(place({x, low.y}) + glm::dvec2(0, kLine), "middle", "#444", label);
    }
    for (const auto& [y, label] : ticks(low.y, high.y, 10)) {
      line({{low.x, y}, {high.x, y}}, y == 0 ? "#888" : "#ddd", "");
      text(place({low.x, y}) + glm::dvec2(-6, 5), "end", "#444", label);
    }
    text(corner_ + area_ + glm::dvec2(0, 2 * kLine), "end", "black", figure_.x_title);
    text(corner_ - glm::dvec2(6, 14), "end", "black", figure_.y_unit);
  }

  void curve(std::size_t index) {
    constexpr int kPieces = 64;
    const Figure::Curve& shown = figure_.curves[index];
    line(shown.points, hex_color(index), R"(stroke-width="2")");
    text({corner_.x + 10, kLine * static_cast<double>(index + 1)}, "start", hex_color(index),
         shown.name + (shown.fit ? " ≈ " + shown.equation : ""));
    if (!shown.fit) return;
    std::vector<glm::dvec2> fitted;
    for (int i = 0; i <= kPieces; ++i) {
      const double x = std::lerp(figure_.window[0].x, figure_.window[1].x, 1.0 * i / kPieces);
      fitted.emplace_back(x, shown.fit->at(x));
    }
    line(fitted, "black", R"(stroke-dasharray="6 5")");
  }

  const Figure& figure_;
  glm::dvec2 corner_;                              ///< of the area within the axes, px
  glm::dvec2 area_ = kSize - glm::dvec2(110, 50);  ///< px
  std::string svg_;
};

}  // namespace

std::string figure_svg(const Figure& figure) { return SvgWriter(figure).write(); }

}  // namespace mulli::app
