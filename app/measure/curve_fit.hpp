#pragma once

#include <mulli/display.hpp>

#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A polynomial that was fitted to points by least squares.
struct Fit {
  /// The coefficients of 1, u and u², where u = (x − centre) / scale. In x they would cancel for data far from 0.
  glm::dvec3 coefficients{0};
  double centre = 0;
  double scale = 1;
  double r_squared = 1;  ///< the share of the variance that it explains
  int degree = 1;

  [[nodiscard]] double at(double x) const;
  /// Returns the coefficients of 1, x and x².
  [[nodiscard]] glm::dvec3 powers() const;
  /// Returns a text such as "−4.905·t² + 2·t + 1   R² = 1.0000".
  [[nodiscard]] std::string equation(const std::string& variable) const;
};

/// Returns nothing for CurveFit::None, or if the points do not determine the polynomial.
std::optional<Fit> fit_curve(const std::vector<glm::dvec2>& points, CurveFit kind);

}  // namespace mulli::app
