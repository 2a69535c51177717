#include "collision/narrow_phase/manifold_reduction.hpp"

#include <utility>

namespace mulli {
namespace {

/// Swaps into `slot` the point with the highest score from there on. A later point must win by `lead`, so that
/// rounding does not decide between equals.
template <class Score>
float promote(vec3* points, int count, int slot, float lead, const Score& score) {
  int best = slot;
  float highest = score(points[slot]);
  for (int i = slot + 1; i < count; ++i) {
    const float value = score(points[i]);
    if (value > highest + lead) best = i, highest = value;
  }
  std::swap(points[slot], points[best]);
  return highest;
}

/// Twice the signed area of a triangle, seen along the normal.
float area(const vec3& a, const vec3& b, const vec3& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

int choose_points(vec3* points, int count, float margin, float slack) {
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    points[kept] = points[i];
    kept += points[i].z < margin ? 1 : 0;
  }
  if (kept <= 4) return kept;

  float width = slack;
  for (int i = 1; i < kept; ++i) width = glm::max(width, glm::length(vec2(points[i] - points[0])));
  // A slight bias, in an arbitrary direction, picks the same corner of a flat contact each time.
  const vec2 slope = vec2(0.43F, 0.25F) * (slack / width);
  const vec3 origin = points[0];
  promote(points, kept, 0, 0, [&](const vec3& p) { return glm::dot(vec2(p - origin), slope) - p.z; });
  const float lead = 1e-3F * width * width;
  promote(points, kept, 1, lead, [&](const vec3& p) { return square(p.x - points[0].x) + square(p.y - points[0].y); });
  const float least_area = 0.1F * slack * width;
  promote(points, kept, 2, least_area, [&](const vec3& p) { return std::abs(area(points[0], points[1], p)); });
  const float turn = area(points[0], points[1], points[2]) > 0 ? -1 : 1;
  const float gain = promote(points, kept, 3, least_area, [&](const vec3& p) {
    return max_component(
        turn * vec3(area(points[0], points[1], p), area(points[1], points[2], p), area(points[2], points[0], p)));
  });
  return gain > 0 ? 4 : 3;
}

}  // namespace mulli
