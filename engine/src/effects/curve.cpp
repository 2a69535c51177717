#include "effects/timing.hpp"

#include <glm/common.hpp>

namespace mulli {
namespace {

template <class Point, class Value>
Value interpolate(const std::vector<Point>& points, float x, float Point::*at, Value Point::*value) {
  if (points.empty()) return Value(1);
  const auto next = std::ranges::upper_bound(points, x, {}, at);
  if (next == points.begin()) return points.front().*value;
  if (next == points.end()) return points.back().*value;
  const Point& a = *std::prev(next);
  const Point& b = *next;
  return glm::mix(a.*value, b.*value, (x - a.*at) / (b.*at - a.*at));
}

/// The area under a piecewise linear curve from 0 to `end`, which is at most 1.
double area_within(const Curve& curve, double end) {
  double area = 0;
  glm::dvec2 last(0, curve.front().y);
  for (const glm::vec2& point : curve) {
    if (point.x > end) {
      const double height = glm::mix(last.y, double{point.y}, (end - last.x) / (point.x - last.x));
      return area + (end - last.x) * (last.y + height) / 2;
    }
    area += (point.x - last.x) * (last.y + point.y) / 2;
    last = point;
  }
  return area + (end - last.x) * last.y;
}

}  // namespace

float value_at(const Curve& curve, float x) { return interpolate(curve, x, &glm::vec2::x, &glm::vec2::y); }
Color value_at(const Gradient& gradient, float x) {
  return interpolate(gradient, x, &ColorStop::at, &ColorStop::color);
}

double area_under(const Curve& curve, double x) {
  return std::floor(x) * area_within(curve, 1) + area_within(curve, x - std::floor(x));
}

}  // namespace mulli
