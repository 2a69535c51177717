#pragma once

#include "collision/narrow_phase/collide.hpp"

namespace mulli {

/// A convex polygon where two solids meet, seen along the normal: x and y lie across it, z is the separation. m
template <int Capacity>
struct ClippedPolygon {
  std::array<vec3, Capacity> points;
  int count = 0;

  void add(const vec3& point) {
    if (count < Capacity) points[count++] = point;
  }
};

/// Keeps the part of a patch where side·(x, y) ≤ limit (Sutherland and Hodgman). A patch that passes the limit by
/// no more than `slack` stays whole, so that edges that coincide do not cut each other to pieces.
template <int Capacity>
void clip(ClippedPolygon<Capacity>& patch, const vec2& side, float limit, float slack) {
  std::array<float, Capacity> beyond;
  float most = 0;
  const int count = patch.count;
  for (int i = 0; i < count; ++i) {
    beyond[i] = side.x * patch.points[i].x + side.y * patch.points[i].y - limit;
    most = glm::max(most, beyond[i]);
  }
  if (most <= slack) return;
  std::array<vec3, Capacity> old;
  for (int i = 0; i < count; ++i) old[i] = patch.points[i];
  patch.count = 0;
  for (int from = count - 1, to = 0; to < count; from = to++) {
    // A patch of two points has one edge, not two.
    if ((beyond[from] > 0) != (beyond[to] > 0) && (count > 2 || to == 1)) {
      patch.add(old[from] + (old[to] - old[from]) * (beyond[from] / (beyond[from] - beyond[to])));
    }
    if (beyond[to] <= 0) patch.add(old[to]);
  }
}

/// Moves to the front those points under `margin` that best span the patch, at most four and with the deepest (to
/// within `slack`) among them, and gives their number.
int choose_points(vec3* points, int count, float margin, float slack);

}  // namespace mulli
