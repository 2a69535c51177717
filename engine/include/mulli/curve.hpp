#pragma once

#include <mulli/math.hpp>

#include <vector>

namespace mulli {

/// Points (x, value) in order of x, which goes from 0 to 1. They are joined by straight lines, and the ends are level.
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
