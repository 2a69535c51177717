#include "tools/support/annotations.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <numbers>

namespace mulli::app {

void Annotations::line(const std::vector<glm::dvec3>& points, const Color& color, float width) {
  Path path{{}, color, width};
  for (const glm::dvec3& point : points) {
    const std::optional<glm::vec2> pixel = view.project(point);
    if (!pixel) return;
    path.pixels.push_back(*pixel);
  }
  paths.push_back(std::move(path));
}

void Annotations::dot(const glm::dvec3& point, const Color& color, float radius, int corners) {
  const std::optional<glm::vec2> pixel = view.project(point);
  if (!pixel) return;
  Path path{{}, color, 0};
  for (int corner = 0; corner < corners; ++corner) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(2 * corner + 1) / static_cast<float>(corners);
    path.pixels.push_back(*pixel + radius * glm::vec2(std::cos(angle), std::sin(angle)));
  }
  paths.push_back(std::move(path));
}

void Annotations::arrow(const glm::dvec3& from, const glm::dvec3& to, const Color& color, float width) {
  const std::optional<glm::vec2> tail = view.project(from);
  const std::optional<glm::vec2> tip = view.project(to);
  if (!tail || !tip || glm::distance(*tail, *tip) < 1) return;
  const glm::vec2 along = glm::normalize(*tip - *tail) * std::min(2 * width + 9, glm::distance(*tail, *tip));
  const glm::vec2 across = 0.42F * glm::vec2(-along.y, along.x);
  paths.push_back({{*tail, *tip - along}, color, width});
  paths.push_back({{*tip, *tip - along + across, *tip - along - across}, color, 0});
}

void Annotations::label(const glm::dvec3& point, std::string text, const Color& color) {
  if (const std::optional<glm::vec2> pixel = view.project(point)) labels.push_back({*pixel, std::move(text), color});
}

std::vector<glm::dvec3> circle(const glm::dvec3& centre, const glm::vec3& axis, double radius) {
  constexpr int kPieces = 48;
  const glm::dquat turn(glm::quat(glm::vec3(0, 0, 1), axis));
  std::vector<glm::dvec3> points;
  for (int piece = 0; piece <= kPieces; ++piece) {
    const double angle = 2 * std::numbers::pi * piece / kPieces;
    points.push_back(centre + turn * (radius * glm::dvec3(std::cos(angle), std::sin(angle), 0)));
  }
  return points;
}

std::string with_unit(double value, const char* unit) {
  return fmt::format("{:.4g}{}", std::round(1000 * value) / 1000 + 0.0, unit);  // adding 0 turns -0 into 0
}

}  // namespace mulli::app
