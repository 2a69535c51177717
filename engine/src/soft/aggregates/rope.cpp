#include "soft/aggregates/rope.hpp"

namespace mulli {
namespace {

/// Returns the unit vector across a path's chord in which the path bows.
vec3 bow_of(std::span<const vec3> path, const vec3& down) {
  const vec3 chord = path.back() - path.front();
  const vec3 along = normalize_or(chord, vec3(0));
  vec3 bow = down * (0.01F * glm::length(chord));
  for (const vec3& point : path) bow += (point - path.front()) / static_cast<float>(path.size());
  return normalize_or(bow - along * glm::dot(bow, along), perpendicular(normalize_or(chord, vec3(1, 0, 0))));
}

/// Returns a path with a parabola added, whose top is `bulge`. Each segment is divided, so that one alone can bow.
std::vector<vec3> bowed(std::span<const vec3> path, const vec3& bulge, std::uint32_t parts) {
  std::vector<vec3> points;
  const std::uint32_t last = parts * static_cast<std::uint32_t>(path.size() - 1);
  for (std::uint32_t index = 0; index < last; ++index) {
    const float share = static_cast<float>(index) / static_cast<float>(last);
    const float within = static_cast<float>(index % parts) / static_cast<float>(parts);
    points.push_back(glm::mix(path[index / parts], path[index / parts + 1], within) +
                     bulge * (4 * share * (1 - share)));
  }
  points.push_back(path.back());
  return points;
}

/// Appends the points of `lay_along`. Returns whether they went past the path's end.
bool march(std::span<const vec3> path, float spacing, std::uint32_t rods, std::vector<vec3>& points) {
  points.assign(1, path.front());
  vec3 direction(1, 0, 0);
  vec3 from = path.front();
  for (std::size_t next = 1; points.size() <= rods;) {
    const vec3 last = points.back();
    for (; next < path.size() && glm::distance(path[next], last) < spacing; ++next) {
      direction = normalize_or(path[next] - from, direction);
      from = path[next];
    }
    if (next < path.size()) direction = normalize_or(path[next] - from, direction);
    // This is where the line from `from` leaves the sphere about the last point.
    const float behind = glm::dot(from - last, direction);
    const float room = std::max(square(behind) + square(spacing) - length_squared(from - last), 0.0F);
    points.push_back(from += direction * (std::sqrt(room) - behind));
    if (points.size() > rods) return next == path.size();
  }
  return false;
}

}  // namespace

std::vector<vec3> lay_along(std::span<const vec3> path, float spacing, std::uint32_t rods) {
  std::vector<vec3> points;
  march(path, spacing, rods, points);
  return points;
}

std::vector<vec3> lay_between_ends(std::span<const vec3> path, float spacing, std::uint32_t rods, const vec3& down) {
  std::vector<vec3> points;
  if (!march(path, spacing, rods, points)) return points;
  const vec3 bow = bow_of(path, down);
  const auto parts = static_cast<std::uint32_t>(rods / path.size() + 1);
  vec2 bulge(0, spacing * static_cast<float>(rods));  // one that is too small, and one that is enough
  for (int halving = 0; halving < 20; ++halving) {
    const float middle = (bulge.x + bulge.y) / 2;
    (march(bowed(path, bow * middle, parts), spacing, rods, points) ? bulge.x : bulge.y) = middle;
  }
  return lay_along(bowed(path, bow * bulge.y, parts), spacing, rods);
}

Blueprint make_rope(const AggregateDef& def) {
  Blueprint rope;
  const auto count = static_cast<float>(def.count);
  const float spacing = def.size / count;
  const float radius = def.radius.value_or(std::min(0.3F * spacing, 0.008F * def.size));
  const std::vector<vec3> laid = def.path.empty() ? def.path : lay_along(def.path, spacing, def.count);
  for (std::uint32_t index = 0; index <= def.count; ++index) {
    const vec3 straight(static_cast<float>(index) * spacing, 0, 0);
    rope.add_particle(laid.empty() ? straight : laid[index], def.mass / (count + 1), radius);
    if (index > 0) rope.add_rod(index - 1, index, 0.9F * radius).collide = true;
  }
  rope.particles.front().pinned = def.pinned;
  rope.particles.back().mass += def.weight;
  if (def.weight > 0) rope.particles.back().radius = std::min(1.5F * spacing, 6 * radius);
  return rope;
}

}  // namespace mulli
