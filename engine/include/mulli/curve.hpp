#pragma once

#include <mulli/math.hpp>

#include <vector>

namespace mulli {

/// A piecewise linear function: points (x, value) in order of x, which goes from 0 to 1. It is constant beyond its
/// first and last points.
using Curve = std::vector<glm::vec2>;

struct ColorStop {
  float at = 0;  ///< from 0 to 1
  Color color{1};

  friend bool operator==(const ColorStop&, const ColorStop&) = default;
};

/// A curve of colours.
using Gradient = std::vector<ColorStop>;

/// An empty curve is 1 everywhere, and an empty gradient white.
float value_at(const Curve& curve, float x);
Color value_at(const Gradient& gradient, float x);

}  // namespace mulli
