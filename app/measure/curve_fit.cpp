#include "measure/curve_fit.hpp"

#include "measure/number_format.hpp"

#include <fmt/core.h>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

double r_squared(const Fit& fit, const std::vector<glm::dvec2>& points) {
  double mean = 0;
  for (const glm::dvec2& point : points) mean += point.y / static_cast<double>(points.size());
  double unexplained = 0;
  double total = 0;
  for (const glm::dvec2& point : points) {
    unexplained += std::pow(point.y - fit.at(point.x), 2);
    total += std::pow(point.y - mean, 2);
  }
  return total > 1e-20 * mean * mean ? 1 - unexplained / total : 1;
}

}  // namespace

double Fit::at(double x) const {
  const double u = (x - centre) / scale;
  return coefficients[0] + u * (coefficients[1] + u * coefficients[2]);
}

glm::dvec3 Fit::powers() const {
  const double square = coefficients[2] / (scale * scale);
  return {at(0), coefficients[1] / scale - 2 * square * centre, square};
}

std::string Fit::equation(const std::string& variable) const {
  const std::array<std::string, 3> factors{"", "·" + variable, "·" + variable + "²"};
  const double size = std::abs(coefficients[0]) + std::abs(coefficients[1]) + std::abs(coefficients[2]);
  std::string text;
  for (int power = degree; power >= 0; --power) {
    const double value = powers()[power];
    // A term that changes the curve by less than single precision is rounding error.
    if (std::abs(value) * std::pow(std::abs(centre) + scale, power) <= 1e-6 * size) continue;
    text += text.empty() ? format_number(value) : (value < 0 ? " − " : " + ") + format_number(std::abs(value));
    text += factors.at(power);
  }
  return fmt::format("{},  R² = {:.4f}", text.empty() ? "0" : text, r_squared);
}

std::optional<Fit> fit_curve(const std::vector<glm::dvec2>& points, CurveFit kind) {
  if (kind == CurveFit::None || points.empty()) return std::nullopt;
  const auto [low, high] = std::ranges::minmax(points, {}, [](const glm::dvec2& point) { return point.x; });
  Fit fit{.centre = (low.x + high.x) / 2, .scale = (high.x - low.x) / 2, .degree = kind == CurveFit::Line ? 1 : 2};
  if (!(fit.scale > 0)) return std::nullopt;
  glm::dmat3 normal(0);
  glm::dvec3 moments(0);
  const auto count = static_cast<double>(points.size());
  for (const glm::dvec2& point : points) {
    const double u = (point.x - fit.centre) / fit.scale;
    const glm::dvec3 basis(1, u, fit.degree == 2 ? u * u : 0);
    normal += glm::outerProduct(basis, basis / count);
    moments += basis * (point.y / count);
  }
  if (fit.degree == 1) normal[2][2] = 1;
  if (glm::determinant(normal) < 1e-12) return std::nullopt;
  fit.coefficients = glm::inverse(normal) * moments;
  fit.r_squared = r_squared(fit, points);
  return fit;
}

}  // namespace mulli::app
