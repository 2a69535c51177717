#pragma once

#include "collision/narrow_phase/collide.hpp"

namespace mulli {

/// The convex polygon where two shapes meet, projected along the normal: x and y lie across it, z is the separation. m
template <int Capacity>
struct ClippedPolygon {
  std::array<vec3, Capacity> points;
  int count = 0;

  void add(const vec3& point) {
    if (count < Capacity) points[count++] = point;
  }
};

/// Keeps the part of a polygon where side·(x, y) ≤ limit (Sutherland and Hodgman). A polygon that passes the limit by
/// no more than `slack` stays whole, so that coincident edges do not clip each other into slivers.
template <int Capacity>
void clip(ClippedPolygon<Capacity>& polygon, const vec2& side, float limit, float slack) {
  std::array<float, Capacity> beyond;
  float most = 0;
  const int count = polygon.count;
  for (int i = 0; i < count; ++i) {
    beyond[i] = side.x * polygon.points[i].x + side.y * polygon.points[i].y - limit;
    most = glm::max(most, beyond[i]);
  }
  if (most <= slack) return;
  std::array<vec3, Capacity> old;
  for (int i = 0; i < count; ++i) old[i] = polygon.points[i];
  polygon.count = 0;
  for (int from = count - 1, to = 0; to < count; from = to++) {
    // A polygon of two points has one edge, not two.
    if ((beyond[from] > 0) != (beyond[to] > 0) && (count > 2 || to == 1)) {
      polygon.add(old[from] + (old[to] - old[from]) * (beyond[from] / (beyond[from] - beyond[to])));
    }
    if (beyond[to] <= 0) polygon.add(old[to]);
  }
}

/// Moves to the front at most four points under `margin` that span the largest area and include the deepest, to within
/// `slack`. Returns their number.
int choose_points(vec3* points, int count, float margin, float slack);

}  // namespace mulli
