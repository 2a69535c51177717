#include "tools/support/drawn_shapes.hpp"

#include "tools/support/picking.hpp"

#include <mulli/internal/solids.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

constexpr float kWallPerRadius = 0.2F;

float turn_between(const glm::vec2& a, const glm::vec2& b, const glm::vec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Returns the outline anticlockwise.
std::vector<glm::vec2> checked_outline(std::vector<glm::vec2> outline) {
  const std::size_t count = outline.size();
  float perimeter = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [a, b] = std::pair(outline[i], outline[(i + 1) % count]);
    perimeter += glm::distance(a, b);
    for (std::size_t j = 0; j < i; ++j) {
      const auto [c, d] = std::pair(outline[j], outline[j + 1]);
      if (turn_between(a, b, c) * turn_between(a, b, d) < 0 && turn_between(c, d, a) * turn_between(c, d, b) < 0)
        throw Error("The outline crosses itself");
    }
  }
  const float area = signed_area(outline);
  if (!(std::abs(area) > 5e-5F * perimeter * perimeter)) throw Error("The outline encloses nothing");
  if (area < 0) std::ranges::reverse(outline);
  return outline;
}

/// Cuts the corners (Chaikin) until none turns by more than about 2°. A marble loses the square of that angle of its
/// energy at each.
std::vector<glm::vec3> rounded_path(std::vector<glm::vec3> path) {
  constexpr float kSmoothCosine = 0.9994F;
  if (path.size() < 2) throw Error("A path needs two points");
  for (int pass = 0; pass < 6; ++pass) {
    std::vector<glm::vec3> finer{path.front()};
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
      if (glm::dot(glm::normalize(path[i] - path[i - 1]), glm::normalize(path[i + 1] - path[i])) > kSmoothCosine) {
        finer.push_back(path[i]);
      } else {
        finer.insert(finer.end(), {glm::mix(path[i], path[i - 1], 0.25F), glm::mix(path[i], path[i + 1], 0.25F)});
      }
    }
    finer.push_back(path.back());
    path = std::move(finer);
  }
  return path;
}

/// Returns points at every 15° of an anticlockwise arc. It starts at `first` such steps from the x axis.
std::vector<glm::vec2> arc_points(float radius, int first, int count) {
  std::vector<glm::vec2> points;
  for (int i = first; i < first + count; ++i) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(i) / 12;
    points.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
  }
  return points;
}

}  // namespace

float signed_area(const std::vector<glm::vec2>& outline) {
  float twice = 0;
  for (std::size_t i = 2; i < outline.size(); ++i) twice += turn_between(outline[0], outline[i - 1], outline[i]);
  return twice / 2;
}

std::vector<glm::vec2> simplified(const std::vector<glm::vec2>& line, float tolerance) {
  if (line.size() < 3) return line;
  // distance_to_segment is made for pixels, so the line is measured in units of the tolerance.
  const auto off = [&](const glm::vec2& point) {
    return distance_to_segment(point / tolerance, line.front() / tolerance, line.back() / tolerance);
  };
  const auto farthest = std::ranges::max_element(line, {}, off);
  if (off(*farthest) <= 1) return {line.front(), line.back()};
  std::vector<glm::vec2> kept = simplified({line.begin(), farthest + 1}, tolerance);
  kept.pop_back();
  std::ranges::copy(simplified({farthest, line.end()}, tolerance), std::back_inserter(kept));
  return kept;
}

std::vector<glm::vec2> without_overrun(const std::vector<glm::vec2>& line, float reach) {
  const std::ptrdiff_t third = std::ssize(line) / 3;
  std::pair kept(line.begin(), line.end());
  for (auto first = line.begin(); first != line.begin() + third; ++first) {
    for (auto last = line.end() - third; last != line.end(); ++last) {
      if (glm::distance(*first, *last) >= reach) continue;
      reach = glm::distance(*first, *last);
      kept = {first, last};
    }
  }
  return {kept.first, kept.second};
}

Mesh slab_from(const std::vector<glm::vec2>& outline, float depth) {
  return internal::extruded(checked_outline(outline), depth);
}

Mesh spun_from(const std::vector<glm::vec2>& outline) {
  std::vector<glm::vec2> radial = checked_outline(outline);
  const float axis = std::ranges::min(radial, {}, &glm::vec2::x).x;
  const float widest = std::ranges::max(radial, {}, &glm::vec2::x).x - axis;
  // A point that was meant to be on the axis would leave a pinhole.
  for (glm::vec2& point : radial) point.x = point.x - axis < 0.05F * widest ? 0 : point.x - axis;
  Mesh mesh = internal::revolved(radial, 32);
  for (glm::vec3& vertex : mesh.vertices) vertex.x += axis;
  return mesh;
}

Mesh tube_along(const std::vector<glm::vec3>& path, float radius) {
  return internal::swept(arc_points((1 + kWallPerRadius) * radius, 0, 24), arc_points(radius, 0, 24),
                         rounded_path(path), {0, 1, 0});
}

Mesh track_along(const std::vector<glm::vec3>& path, float radius) {
  std::vector<glm::vec2> section = arc_points((1 + kWallPerRadius) * radius, 11, 15);
  const std::vector<glm::vec2> inside = arc_points(radius, 11, 15);
  section.insert(section.end(), inside.rbegin(), inside.rend());
  return internal::swept(section, {}, rounded_path(path), {0, 1, 0});
}

}  // namespace mulli::app
